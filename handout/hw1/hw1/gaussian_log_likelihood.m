function result = gaussian_log_likelihood(x, y, a, b, sigma)
  % The natural log of the likelihood of the whole sample y, given x.
  %
  % Each entry of y is a x + b plus independent Gaussian noise with mean 0 and standard
  % deviation sigma. The sample may have thousands of points.

  error('gaussian_log_likelihood is not implemented yet');
end
