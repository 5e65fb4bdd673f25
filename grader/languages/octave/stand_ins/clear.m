function clear(varargin)
  % Clearing everything would take the function's own arguments with it, so only names are cleared.
  everything = '^-?(a|all|c|classes|f|functions|g|global|v|variables)$';
  if nargin > 1 || (nargin == 1 && isempty(regexp(varargin{1}, everything)))
    evalin("caller", ["builtin('clear'" sprintf(", '%s'", varargin{:}) ");"]);
  end
end
