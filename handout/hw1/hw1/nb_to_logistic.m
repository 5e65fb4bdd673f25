function result = nb_to_logistic(prior, theta)
  % The d + 1 weights, bias first, that put Naive Bayes on binary features in logistic form.
  %
  % prior is the probability of class 1. theta is 2 x d: the probability that each feature is 1,
  % given class 0 (first row) and given class 1 (second row). All are strictly between 0 and 1,
  % and may come within 1e-8 of either. There may be one feature, or thousands. Mind the sign,
  % which is not that of logistic_irls: the probability of class 1 given x must be
  % 1 / (1 + exp(bias + weighted sum of x)).

  error('nb_to_logistic is not implemented yet');
end
