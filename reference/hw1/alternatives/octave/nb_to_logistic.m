function w = nb_to_logistic(prior, theta)
  % The exponent is the log odds of class 0.
  if_present = log(theta(1, :) ./ theta(2, :));
  if_absent = log((1 - theta(1, :)) ./ (1 - theta(2, :)));
  w = [log((1 - prior) / prior) + sum(if_absent), if_present - if_absent]';
end
