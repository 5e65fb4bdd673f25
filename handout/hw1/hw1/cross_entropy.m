function result = cross_entropy(t, y)
  % The cross-entropy error: minus the natural log of the likelihood of all the labels t.
  %
  % t holds labels, 0 or 1, and y the network's probability of label 1 for each example,
  % strictly between 0 and 1. The labels may all be the same. There may be thousands of examples,
  % and among so many, y may come within 5e-5 of 0 or 1.

  error('cross_entropy is not implemented yet');
end
