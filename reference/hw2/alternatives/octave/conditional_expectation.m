function expectation = conditional_expectation(P, a)
  row = P(a + 1, :);  % values count from 0, and rows from 1
  expectation = row * (0:numel(row) - 1)' / sum(row);
end
