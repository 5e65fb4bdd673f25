function ll = bernoulli_log_likelihood(x, theta)
  ll = sum(x) * log(theta) + sum(1 - x) * log(1 - theta);
end
