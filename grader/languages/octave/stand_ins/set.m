function set(handle, varargin)
  for at = find(cellfun("ischar", varargin(1:2:end - 1))) * 2
    mlgrader_property(varargin{at - 1:at});
  end
end
