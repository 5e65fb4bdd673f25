function handle = label(varargin)
  % Its position has three entries, where that of a figure or of axes has four.
  handle = mlgrader_graphics(1) - 1;
end
