function varargout = mlgrader_callback(number, varargin)
  % Call a function that the check has handed over.
  varargout = mlgrader_ask(sprintf("%d", number), varargin);
end
