function result = binomial_mle(k, n)
  % Return the maximum-likelihood estimate of theta, the probability of a success.
  %
  % k is a vector of m counts, each the number of successes in n trials, from 0 to n.

  error('binomial_mle is not implemented yet');
end
