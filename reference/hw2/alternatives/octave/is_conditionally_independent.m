function independent = is_conditionally_independent(P)
  independent = true;
  for c = 1:size(P, 3)
    slice = P(:, :, c);
    independent = independent && is_independent(slice / sum(slice(:)));
  end
end
