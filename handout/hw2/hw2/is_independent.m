function result = is_independent(P)
  % Return true if A and B are independent, and false if not.
  %
  % P is their joint distribution, with a row for each value of A and a column for each value
  % of B. Either may have more than two values. Allow for rounding: a table is either
  % independent but for rounding error, or misses by at least 0.001 in some entry.

  error('is_independent is not implemented yet');
end
