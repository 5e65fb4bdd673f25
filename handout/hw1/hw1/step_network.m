function [W1, result2] = step_network(breaks, levels)
  % The weights of a network that computes a step function of one input, as W1, w2.
  %
  % breaks is strictly ascending and not empty, and levels has one entry more. The function has
  % the first level below the first break, and takes the next level at each break, the break
  % itself included. The hidden units are threshold units (1 at zero and above, else 0), and the
  % output unit is linear. For any number H of hidden units, W1 is H x 2, with a row for each,
  % and w2 holds the output unit's H + 1 weights. Every bias comes first.
  % There may be a single break, a break at 0, or one with the same level on both sides.

  error('step_network is not implemented yet');
end
