function [train, test] = train_test_error(XTrain, yTrain, XTest, yTest)
  D = NB_XGivenY(XTrain, yTrain);
  p = NB_YPrior(yTrain);
  train = ClassificationError(NB_Classify(D, p, XTrain), yTrain);
  test = ClassificationError(NB_Classify(D, p, XTest), yTest);
end
