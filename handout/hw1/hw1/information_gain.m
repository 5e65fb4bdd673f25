function result = information_gain(table)
  % The information, in bits, that an attribute gives about the class.
  %
  % table holds counts: a row for each value of the attribute, a column for each class.
  % Cells, rows and columns may be empty. There may be a single row or column.

  error('information_gain is not implemented yet');
end
