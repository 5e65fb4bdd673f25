function A = with_bias(X)
  A = [ones(rows(X), 1), X];
end
