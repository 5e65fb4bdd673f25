function p = sigmoid(z)
  p = 1 ./ (1 + exp(-z));
end
