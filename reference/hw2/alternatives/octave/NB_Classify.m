function yHat = NB_Classify(D, p, X)
  log_joint = X * log(D)' + (1 - X) * log(1 - D)' + log([p, 1 - p]);
  [~, yHat] = max(log_joint, [], 2);
end
