function outputs = mlgrader_ask(name, inputs)
  % Have the grader answer a call. No outputs come back where it cannot.
  global mlgrader_pipes
  message = [0; -2; mlgrader_packed({name, inputs}, 12)];
  fwrite(mlgrader_pipes(2), 8 * numel(message), "uint32");
  fwrite(mlgrader_pipes(2), message, "double");
  fflush(mlgrader_pipes(2));
  [~, ~, codes, pools] = mlgrader_request(mlgrader_pipes(1));
  d = pools{1};
  outputs = eval(codes{1});
end
