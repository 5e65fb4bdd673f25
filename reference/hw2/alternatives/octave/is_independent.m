function independent = is_independent(P)
  product = sum(P, 2) * sum(P, 1);
  independent = all(abs(P(:) - product(:)) < 1e-9);
end
