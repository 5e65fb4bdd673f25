function beta = lasso_orthonormal(X, y, lam)
  unpenalised = X' * y;
  beta = sign(unpenalised) .* max(abs(unpenalised) - lam / 2, 0);
end
