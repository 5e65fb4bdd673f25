function [W1, w2] = step_network(breaks, levels)
  % A unit turns on at each break, and adds the jump that the function makes there.
  W1 = [-breaks, ones(size(breaks))];
  w2 = [levels(1); diff(levels)];
end
