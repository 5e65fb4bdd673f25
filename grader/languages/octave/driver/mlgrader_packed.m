function packed = mlgrader_packed(value, depth)
  % A value as a column of doubles: a tag, the number of dimensions, the size, and the entries.
  % Every call of a function is slow, so the commonest values take the fewest.
  switch typeinfo(value)
    case "scalar"
      packed = [0; 2; 1; 1; value];
      return
    case "bool"
      packed = [1; 2; 1; 1; value];
      return
  end
  if isnumeric(value) && isreal(value)
    packed = [0; ndims(value); size(value)'; full(double(value(:)))];
  elseif ischar(value)
    packed = [3; ndims(value); size(value)'; double(value(:))];
  elseif islogical(value)
    packed = [1; ndims(value); size(value)'; full(double(value(:)))];
  elseif isnumeric(value)
    entries = full(double(value(:)));
    packed = [2; ndims(value); size(value)'; real(entries); imag(entries)];
  elseif iscellstr(value) && all(cellfun(@isrow, value(:)))
    packed = [7; ndims(value); size(value)'; cellfun("numel", value(:)); double([value{:}](:))];
  elseif iscell(value) && depth
    items = cellfun(@mlgrader_packed, value(:), {depth - 1}, "UniformOutput", false);
    packed = vertcat(4, ndims(value), size(value)', items{:});
  elseif isstruct(value) && isscalar(value) && depth
    packed = [5; numfields(value)];
    for [item, key] = value
      packed = [packed; numel(key); double(key(:)); mlgrader_packed(item, depth - 1)];
    end
  else
    packed = [6; mlgrader_kept({value}); numel(class(value)); double(class(value)(:))];
  end
end
