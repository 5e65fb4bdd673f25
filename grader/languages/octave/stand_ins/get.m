function value = get(handle, name = "")
  if iscell(name)
    value = cellfun(@mlgrader_property, name, "UniformOutput", false);
  else
    value = mlgrader_property(regexprep(name, "^default(axes|figure|line|text)", "", "ignorecase"));
  end
end
