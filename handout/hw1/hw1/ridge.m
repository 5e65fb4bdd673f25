function result = ridge(X, y, lam)
  % The d weights beta that minimise the sum of squared errors plus a ridge penalty.
  %
  % The predictions are X beta, where X is n x d and no column is added. The penalty is lam times
  % the sum of the squares of all the weights. lam is at least 0, and where it is above 0 the
  % columns of X need not be independent. n and d may be 1, and y or a column may be zero.
  % The data may be as small as 1e-5, with lam to match.

  error('ridge is not implemented yet');
end
