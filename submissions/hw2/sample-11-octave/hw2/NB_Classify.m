function [yHat] = NB_Classify(D, p, X)
  yHat = zeros(size(X, 1), 1);
  for i = 1:size(X, 1)
    economist = logProd(log(D(1, :) .* X(i, :) + (1 - D(1, :)) .* (1 - X(i, :))));
    onion = logProd(log(D(2, :) .* X(i, :) + (1 - D(2, :)) .* (1 - X(i, :))));
    yHat(i) = 1 + (onion > economist);
  end
end
