function total = logProd(x)
  % Return the log of a product, given the vector x of the logs of its factors.
  total = sum(x);
end
