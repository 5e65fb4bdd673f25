function w = logistic_irls(X, y)
  A = with_bias(X);
  w = zeros(columns(A), 1);
  do
    p = sigmoid(A * w);
    step = (A' * (A .* (p .* (1 - p)))) \ (A' * (y - p));
    w = w + step;
  until norm(step) < 1e-8
end
