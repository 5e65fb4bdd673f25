function result = binomial_log_likelihood(k, n, theta)
  % Return the natural log of the likelihood of theta, for the binomial sample k.
  %
  % k is a vector of m counts, each the number of successes in n trials, from 0 to n. Both m and
  % n may run to thousands, and n may be 1. theta is the probability of a success, from 1e-6 to
  % 1 - 1e-6. Drop no term, even one that does not depend on theta.

  error('binomial_log_likelihood is not implemented yet');
end
