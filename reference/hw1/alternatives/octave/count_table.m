function table = count_table(attribute, y)
  % A row for each value of the attribute, and a column for each label, 0 and 1.
  has_value = unique(attribute) == attribute';
  table = has_value * [1 - y, y];
end
