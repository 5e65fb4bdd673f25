function result = bernoulli_log_likelihood(x, theta)
  % Return the natural log of the likelihood of theta, for the Bernoulli sample x.
  %
  % x is a vector of zeros and ones, which may run to thousands and may all be the same.
  % theta is the probability of a one, from 1e-6 to 1 - 1e-6.

  error('bernoulli_log_likelihood is not implemented yet');
end
