function E = noisy_cross_entropy(t, y, eps)
  E = cross_entropy(t, y * (1 - eps) + (1 - y) * eps);
end
