function beta = least_squares(X, y)
  beta = X \ y;
end
