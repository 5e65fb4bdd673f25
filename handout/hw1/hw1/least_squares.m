function result = least_squares(X, y)
  % The d weights beta for which X beta predicts y with the least squared error.
  %
  % X is n x d, with independent columns. Use it as it is: add no column for a bias.
  % n and d may be 1, y may be zero, and the data may be as small as 1e-5.

  error('least_squares is not implemented yet');
end
