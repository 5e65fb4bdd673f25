function gain = information_gain(table)
  gain = entropy(sum(table, 1)) - conditional_entropy(table);
end
