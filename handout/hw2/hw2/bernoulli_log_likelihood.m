function result = bernoulli_log_likelihood(x, theta)
  % Return the natural log of the likelihood of theta, for the Bernoulli sample x.
  %
  % x is a vector of zeros and ones, which may run to thousands. theta is the probability
  % of a one, strictly between 0 and 1.

  error('bernoulli_log_likelihood is not implemented yet');
end
