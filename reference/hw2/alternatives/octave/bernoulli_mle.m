function theta = bernoulli_mle(x)
  theta = mean(x);
end
