function varargout = forbidden(varargin)
  error("Graded code may not start another process or use the network, as %s does.", mfilename());
end
