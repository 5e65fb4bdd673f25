function varargout = leaving(varargin)
  error("It called %s, which ends the program. Return a value instead.", mfilename());
end
