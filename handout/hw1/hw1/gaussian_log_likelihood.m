function result = gaussian_log_likelihood(x, y, a, b, sigma)
  % The natural log of the likelihood of the whole sample y, given x.
  %
  % Each entry of y is a x + b plus independent Gaussian noise with mean 0 and standard
  % deviation sigma. The sample may have thousands of points. The data and sigma may be as small
  % as 1e-4.

  error('gaussian_log_likelihood is not implemented yet');
end
