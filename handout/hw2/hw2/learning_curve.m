function [train, test] = learning_curve(XTrain, yTrain, XTest, yTest, sizes)
  % Return two vectors, train and test, each with an error for every m in sizes.
  %
  % For each m the classifier learns from the first m training documents, which hold both
  % classes. Its training error is on those m, and its test error on the whole test set.
  % sizes may have a single entry.

  error('learning_curve is not implemented yet');
end
