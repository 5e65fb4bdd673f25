function H = joint_entropy(table)
  H = entropy(table(:));
end
