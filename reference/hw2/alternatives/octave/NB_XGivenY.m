function D = NB_XGivenY(XTrain, yTrain)
  % The mode of the Beta posterior, for every class and word at once.
  alpha = 1.001;
  beta = 1.9;
  in_class = [yTrain == 1, yTrain == 2]';
  D = (in_class * XTrain + alpha - 1) ./ (sum(in_class, 2) + alpha + beta - 2);
end
