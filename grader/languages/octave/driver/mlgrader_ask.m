function outputs = mlgrader_ask(name, inputs)
  % Have the grader answer a call. No outputs come back where it cannot.
  message = [0; -2; mlgrader_packed({name, inputs}, 12)];
  while true
    mlgrader_write(message);
    [asked, ~, codes, arrays] = mlgrader_request();
    values = a = arrays{1};
    if codes{1}  % which reads `a`
      values = eval(codes{1});
    end
    if isempty(asked)
      break
    end
    % First it wants to call a function that is among the inputs.
    try
      message = [0; -3; mlgrader_packed(feval(values{:}), 12)];
    catch
      message = [0; -1; mlgrader_packed({"", "", ""}, 2)];
    end
  end
  if ! isempty(values{1})  % which says why it failed
    error("%s", values{1});
  end
  outputs = values(2:end);
end
