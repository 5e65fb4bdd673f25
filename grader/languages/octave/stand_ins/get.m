function value = get(handle, name = "")
  if iscell(name)
    value = cellfun(@mlgrader_property, name, "UniformOutput", false);
  else
    value = mlgrader_property(regexprep(name, "^default(axes|figure|line|text)", "", "ignorecase"));
    if strcmpi(name, "position") && isequal(handle, mlgrader_graphics(1) - 1)  % a label's
      value = value(1:min(end, 3));
    end
  end
end
