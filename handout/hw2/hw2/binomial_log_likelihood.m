function result = binomial_log_likelihood(k, n, theta)
  % Return the natural log of the likelihood of theta, for the binomial sample k.
  %
  % k is a vector of m counts, each the number of successes in n trials. Both m and n may run
  % to thousands. theta is the probability of a success, strictly between 0 and 1. Drop no
  % term, even one that does not depend on theta.

  error('binomial_log_likelihood is not implemented yet');
end
