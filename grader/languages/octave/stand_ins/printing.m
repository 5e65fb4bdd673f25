function result = printing(varargin)
  if nargout
    result = mlgrader_original(mfilename(), varargin{:});
  else
    mlgrader_print(mfilename(), varargin);
  end
end
