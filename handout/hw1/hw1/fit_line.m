function [result1, result2] = fit_line(x, y)
  % The line y = a x + b with the least squared error, as two numbers: a, b.
  %
  % x and y are vectors of one length, and at least two entries of x differ. Those of y may all
  % be the same. The data may be as small as 1e-5.

  error('fit_line is not implemented yet');
end
