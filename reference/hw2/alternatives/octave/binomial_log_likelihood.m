function ll = binomial_log_likelihood(k, n, theta)
  % nchoosek overflows for large n, so the coefficients stay in log space.
  log_choose = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1);
  ll = sum(log_choose + k * log(theta) + (n - k) * log(1 - theta));
end
