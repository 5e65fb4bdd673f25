function w = collapse_linear(W1, w2)
  % The d + 1 weights of the single unit that equals a network with linear hidden units.
  %
  % W1 is H x (d + 1), with a row for each hidden unit, and w2 holds the output unit's H + 1
  % weights. The single unit is of the same kind as the output unit. Every bias comes first.
  % d and H may be 1.

  error('collapse_linear is not implemented yet');
end
