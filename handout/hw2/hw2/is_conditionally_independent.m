function result = is_conditionally_independent(P)
  % Return true if A and B are independent given C, and false if not.
  %
  % P is the joint distribution of all three: its first index is the value of A, its second
  % that of B and its third that of C. Any may have more than two values. Allow for rounding
  % as in is_independent.

  error('is_conditionally_independent is not implemented yet');
end
