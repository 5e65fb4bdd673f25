function varargout = computing(varargin)
  % These give numbers where outputs are asked for, and otherwise draw.
  if nargout
    if nargin > 1 && isequal(varargin{1}, mlgrader_graphics(1))  % the axes to draw on
      varargin(1) = [];
    end
    [varargout{1:nargout}] = mlgrader_original(mfilename(), varargin{:});
  end
end
