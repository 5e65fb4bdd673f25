function w = logistic_gradient_ascent(X, y, step, iterations)
  % The d + 1 weights of logistic regression, bias first, after some gradient ascent.
  %
  % X, y and the model are as in logistic_irls. Start from zero and make exactly `iterations`
  % updates, which may be none. Each moves the weights by `step` times the gradient of the log
  % likelihood of the whole sample: a sum over the examples, not a mean. d may be 1. The classes
  % need not overlap here, and the labels may all be the same.

  error('logistic_gradient_ascent is not implemented yet');
end
