function ll = gaussian_log_likelihood(x, y, a, b, sigma)
  residuals = y - (a * x + b);
  ll = -numel(y) / 2 * log(2 * pi * sigma ^ 2) - sumsq(residuals) / (2 * sigma ^ 2);
end
