function [train, test] = train_test_error(XTrain, yTrain, XTest, yTest)
  % Return two numbers, train and test: the errors of Naive Bayes on the two sets.
  %
  % The classifier learns from XTrain (n x V) and yTrain alone. XTest and yTest are laid out
  % like them, with their own number of rows, and perhaps only one class. An error is a share,
  % from 0 to 1.

  error('train_test_error is not implemented yet');
end
