function p = NB_YPrior(yTrain)
  p = mean(yTrain == 1);
end
