function theta = binomial_mle(k, n)
  theta = mean(k) / n;
end
