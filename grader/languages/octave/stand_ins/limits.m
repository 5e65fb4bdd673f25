function range = limits(varargin)
  range = [0, 1, 0, 1](1:2 + 2 * strcmp(mfilename(), "axis"));
end
