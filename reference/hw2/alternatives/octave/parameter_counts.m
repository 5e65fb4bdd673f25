function [naive, full] = parameter_counts(V)
  naive = V;
  full = 2 ^ V - 1;
end
