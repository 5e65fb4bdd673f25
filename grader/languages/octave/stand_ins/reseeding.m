function varargout = reseeding(varargin)
  % A seed from the system would give the same code another score each time.
  if ! any(strcmp(varargin, "reset") | strcmp(varargin, "shuffle"))
    [varargout{1:nargout}] = mlgrader_original(mfilename(), varargin{:});
  end
end
