function w = collapse_linear(W1, w2)
  w = W1' * w2(2:end);
  w(1) = w(1) + w2(1);
end
