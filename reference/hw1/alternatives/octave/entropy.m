function H = entropy(counts)
  p = counts(counts > 0) / sum(counts);
  H = -sum(p .* log2(p));
end
