function result = noisy_cross_entropy(t, y, eps)
  % Minus the natural log of the likelihood of labels t that may have been recorded wrongly.
  %
  % y holds the network's probability that each true label is 1, strictly between 0 and 1. Each
  % true label was flipped with probability eps, from 0 to 1, to give the 0 or 1 in t.
  % The labels in t may all be the same.

  error('noisy_cross_entropy is not implemented yet');
end
