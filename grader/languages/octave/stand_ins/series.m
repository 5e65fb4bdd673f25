function varargout = series(varargin)
  % Plots that give a handle for each line, set of bars, slice or label.
  name = mfilename();
  if nargout == 2 && any(strcmp(name, {"bar", "barh", "fplot", "stairs"}))
    [varargout{1:2}] = mlgrader_original(name, varargin{:});  % which then only computes
  elseif nargout
    if nargin > 1 && isequal(varargin{1}, mlgrader_graphics(1))  % the axes to draw on
      varargin(1) = [];
    end
    switch name
      case "pie"
        count = 2 * numel(varargin{1});
      case "plotyy"
        count = 2;
      case "text"
        count = numel(varargin{1});
      case {"plot", "loglog", "semilogx", "semilogy"}
        count = lines_in(varargin, 2);
      case {"errorbar", "plot3"}
        count = lines_in(varargin, 3);
      otherwise
        count = lines_in(varargin(1:min(end, 2)), 2);
    end
    varargout(1:nargout) = {mlgrader_graphics(max(count, 1))};
  end
end

function count = lines_in(given, coordinates)
  % A line for each column, in each group of coordinates and a style.
  count = 0;
  while ! isempty(given)
    taken = find([cellfun("ischar", given(1:min(end, coordinates))), true], 1) - 1;
    if taken
      last = given{taken};
      if isvector(last)
        count += merge(isvector(given{1}), 1, columns(given{1}));
      elseif isvector(given{1}) && numel(given{1}) != rows(last)
        count += rows(last);
      else
        count += columns(last);
      end
    else  % a style, or a property and its value. No style has four letters in a row
      taken = min(numel(given), 1 + any(regexpi(given{1}, "[a-z]{4}", "once")));
    end
    given(1:taken) = [];
  end
end
