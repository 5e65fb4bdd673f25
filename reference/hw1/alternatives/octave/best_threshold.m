function [threshold, gain] = best_threshold(values, y)
  thresholds = candidate_thresholds(values);
  gains = arrayfun(@(t) information_gain(count_table(values > t, y)), thresholds);
  [gain, best] = max(gains);
  threshold = thresholds(best);
end
