function result = bernoulli_mle(x)
  % Return the maximum-likelihood estimate of theta, the probability of a one.
  %
  % x is a Bernoulli sample: a vector of zeros and ones, which may all be the same.

  error('bernoulli_mle is not implemented yet');
end
