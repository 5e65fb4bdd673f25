function [train, test] = learning_curve(XTrain, yTrain, XTest, yTest, sizes)
  train = zeros(size(sizes));
  test = zeros(size(sizes));
  for i = 1:numel(sizes)
    first = 1:sizes(i);
    [train(i), test(i)] = train_test_error(XTrain(first, :), yTrain(first), XTest, yTest);
  end
end
