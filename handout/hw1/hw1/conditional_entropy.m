function result = conditional_entropy(table)
  % The entropy, in bits, of the class given the attribute.
  %
  % table holds counts: a row for each value of the attribute, a column for each class.
  % Cells, rows and columns may be empty. There may be a single row or column.

  error('conditional_entropy is not implemented yet');
end
