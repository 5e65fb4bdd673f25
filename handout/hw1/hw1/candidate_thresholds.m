function result = candidate_thresholds(values)
  % The thresholds worth trying on a continuous attribute, as an ascending vector.
  %
  % Give one for each way to split the examples into a lower and an upper group, neither of them
  % empty, and put it in the centre of the range of thresholds that make that split.
  % values is in no order and may hold repeats. At least two of its entries differ.

  error('candidate_thresholds is not implemented yet');
end
