function [levels, handle] = contours(varargin)
  if nargout
    data = varargin(1:find([cellfun("ischar", varargin), true], 1) - 1);
    handle = mlgrader_graphics(1);
    data(cellfun(@(each) isequal(each, handle), data)) = [];
    try
      levels = contourc(data{:});
    catch  % a plot that cannot be made is no reason to lose a point
      levels = zeros(2, 0);
    end
  end
end
