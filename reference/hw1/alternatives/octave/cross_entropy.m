function E = cross_entropy(t, y)
  E = -sum(t .* log(y) + (1 - t) .* log(1 - y));
end
