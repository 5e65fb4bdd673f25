function H = conditional_entropy(table)
  H = joint_entropy(table) - entropy(sum(table, 2));
end
