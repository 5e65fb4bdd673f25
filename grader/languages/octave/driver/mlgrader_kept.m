function found = mlgrader_kept(which)
  % Given a value in a cell, keep it and return its number. Given that number, return the value.
  global mlgrader_objects
  if iscell(which)
    mlgrader_objects{end + 1} = which{1};
    found = numel(mlgrader_objects);
  else
    found = mlgrader_objects{which};
  end
end
