function result = network_output(W1, w2, X, hidden, output)
  % The output of a network with one hidden layer, for each row of the n x d matrix X.
  %
  % W1 is H x (d + 1), with a row for each hidden unit, and w2 holds the output unit's H + 1
  % weights. Every bias comes first. hidden and output name the kind of unit in each layer:
  % "linear", "threshold" (1 at zero and above, else 0) or "logistic". Any of n, d and H may be 1.

  error('network_output is not implemented yet');
end
