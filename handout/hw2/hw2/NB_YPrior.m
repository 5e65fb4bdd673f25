function result = NB_YPrior(yTrain)
  % Return p, the maximum-likelihood estimate of P(Y = 1).
  %
  % yTrain is a vector of labels, 1 or 2; both occur.

  error('NB_YPrior is not implemented yet');
end
