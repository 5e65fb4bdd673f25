function [a, b] = fit_line(x, y)
  centred = x - mean(x);
  a = (centred' * y) / (centred' * centred);
  b = mean(y) - a * mean(x);
end
