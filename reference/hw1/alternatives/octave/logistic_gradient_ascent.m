function w = logistic_gradient_ascent(X, y, step, iterations)
  A = with_bias(X);
  w = zeros(columns(A), 1);
  for i = 1:iterations
    w = w + step * A' * (y - sigmoid(A * w));
  end
end
