function result = joint_entropy(table)
  % The entropy, in bits, of an attribute and the class together.
  %
  % table holds counts: a row for each value of the attribute, a column for each class.
  % Cells, rows and columns may be empty.

  error('joint_entropy is not implemented yet');
end
