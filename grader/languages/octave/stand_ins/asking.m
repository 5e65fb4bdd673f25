function varargout = asking(varargin)
  error("%s has nobody to answer it. Use the function's arguments.", mfilename());
end
