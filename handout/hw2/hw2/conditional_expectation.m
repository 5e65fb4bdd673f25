function result = conditional_expectation(P, a)
  % Return the expected value of B, given that A = a.
  %
  % P is their joint distribution, with a row for each value of A and a column for each value
  % of B. Values count from 0: the first row is A = 0, and the columns are B = 0, 1, 2, ...
  % Entries may be 0, and P(A = a) may be as small as 1e-14.

  error('conditional_expectation is not implemented yet');
end
