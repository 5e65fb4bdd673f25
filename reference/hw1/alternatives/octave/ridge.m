function beta = ridge(X, y, lam)
  beta = (X' * X + lam * eye(columns(X))) \ (X' * y);
end
