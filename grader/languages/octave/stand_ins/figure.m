function number = figure(varargin)
  number = 1;
  if nargin && isnumeric(varargin{1})
    number = varargin{1};
  end
end
