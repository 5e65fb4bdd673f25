function [V, result2] = parameter_counts(V)
  % Return two numbers, naive and full: the free parameters of P(X | Y = y) for one class y.
  %
  % X holds V binary features, and V is at most 50. naive is the count with the Naive Bayes
  % assumption, and full is the count without it.

  error('parameter_counts is not implemented yet');
end
