function thresholds = candidate_thresholds(values)
  distinct = unique(values);
  thresholds = (distinct(1:end - 1) + distinct(2:end)) / 2;
end
