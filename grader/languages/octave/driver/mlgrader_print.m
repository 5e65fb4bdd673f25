function mlgrader_print(name, inputs)
  % Keep the start of what each call prints. Formatting is slow, so the rest is not even formatted.
  global mlgrader_printed
  if name(1) == "f" && isnumeric(inputs{1}) && inputs{1}(1) > 2
    feval(name, inputs{:});  % to a file
  elseif numel(mlgrader_printed) <= 400
    text = evalc("feval(name, inputs{:});");
    mlgrader_printed = [mlgrader_printed; double(text(1:min(end, 401))(:))];
  end
end
