function w = logistic_irls(X, y)
  % The d + 1 maximum-likelihood weights of logistic regression, bias first, found by IRLS.
  %
  % X is n x d, with no column for the bias, and y holds n labels, 0 or 1. The model's
  % probability of label 1 is the logistic function of the bias plus the weighted features.
  % The classes overlap, so the maximum exists. Start from zero, use no penalty, and go on
  % until every weight is right to 1e-4. d may be 1, and any or all of the weights may be 0.

  error('logistic_irls is not implemented yet');
end
