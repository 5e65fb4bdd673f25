function result = gnb_classify(XTrain, yTrain, XTest, shared_variance)
  % A label, 0 or 1, for each row of XTest, by Gaussian Naive Bayes.
  %
  % XTrain is n x d, yTrain holds its n labels, and XTest is m x d. Estimate the priors, means
  % and variances by maximum likelihood. Each feature has a mean and a variance for each class;
  % if shared_variance is true, it has two means and one variance, which both classes share.
  % Within each class, every feature has a variance of at least 0.1. There may be hundreds of
  % features, and d and m may be 1. Where both labels are equally probable, either will do.

  error('gnb_classify is not implemented yet');
end
