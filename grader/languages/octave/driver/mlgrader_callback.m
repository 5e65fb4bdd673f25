function varargout = mlgrader_callback(number, varargin)
  % Call a function that the check has handed over. The first answer says why it failed, if it did.
  answers = mlgrader_ask(sprintf("%d", number), varargin);
  if ! isempty(answers{1})
    error("%s", answers{1});
  end
  varargout = answers(2:end);
end
