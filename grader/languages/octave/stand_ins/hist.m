function varargout = hist(varargin)
  % With outputs it only counts.
  if nargout
    [varargout{1:nargout}] = mlgrader_original("hist", varargin{:});
  end
end
