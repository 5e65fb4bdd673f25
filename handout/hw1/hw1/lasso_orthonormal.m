function result = lasso_orthonormal(X, y, lam)
  % The d weights beta that minimise the sum of squared errors plus a lasso penalty.
  %
  % The predictions are X beta, where X is n x d with orthonormal columns. The penalty is lam
  % times the sum of the absolute values of the weights, and lam is at least 0. n and d may be 1.
  % y may be zero, or as small as 1e-5.

  error('lasso_orthonormal is not implemented yet');
end
