function [result1, result2] = best_threshold(values, y)
  % The best split of a continuous attribute, as two numbers: threshold, gain.
  %
  % The threshold is the candidate whose split tells most about the labels y (0 or 1, one for
  % each entry of values), and the gain is that information, in bits. Any of several equally
  % good candidates will do. At least two of the values differ, so there may be a single
  % candidate. The labels may all be the same.

  error('best_threshold is not implemented yet');
end
