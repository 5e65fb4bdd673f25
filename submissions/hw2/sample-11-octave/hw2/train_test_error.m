function [trainError, testError] = train_test_error(XTrain, yTrain, XTest, yTest)
  close all; clc;
  D = NB_XGivenY(XTrain, yTrain);
  p = NB_YPrior(yTrain);
  trainError = ClassificationError(NB_Classify(D, p, XTrain), yTrain);
  testError = ClassificationError(NB_Classify(D, p, XTest), yTest);
  fprintf('train %.4f, test %.4f\n', trainError, testError);
end
