function delete(varargin)
  % Files, and not handles.
  if nargin && ! isnumeric(varargin{1})
    mlgrader_original("delete", varargin{:});
  end
end
