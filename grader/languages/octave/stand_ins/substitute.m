function varargout = substitute(varargin)
  varargout = mlgrader_ask(mfilename(), varargin);
  if isempty(varargout)
    [varargout{1:nargout}] = feval(["mlgrader_own_" mfilename()], varargin{:});
  end
end
