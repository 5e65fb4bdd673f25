function varargout = nothing(varargin)
  % Plots and the like. Any output stands for a graphics handle.
  varargout(1:nargout) = {mlgrader_graphics(1)};
end
