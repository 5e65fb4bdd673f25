function labels = gnb_classify(XTrain, yTrain, XTest, shared_variance)
  for c = 1:2
    X = XTrain(yTrain == c - 1, :);
    priors(c) = rows(X) / rows(XTrain);
    means(c, :) = mean(X, 1);
    variances(c, :) = var(X, 1, 1);
  end
  if shared_variance
    variances = repmat(priors * variances, 2, 1);
  end
  for c = 1:2
    terms = log(variances(c, :)) + (XTest - means(c, :)) .^ 2 ./ variances(c, :);
    scores(:, c) = log(priors(c)) - sum(terms, 2) / 2;
  end
  labels = scores(:, 2) > scores(:, 1);
end
