function value = setting(varargin)
  % `xlim([0, 5])` sets a property, and `xlim()` gives it.
  renamed = struct("caxis", "clim", "daspect", "dataaspectratio", "pbaspect", "plotboxaspectratio");
  name = regexprep(mfilename(), "(tick|label)s$", "$1");
  if isfield(renamed, name)
    name = renamed.(name);
  end
  for given = varargin(cellfun("isnumeric", varargin) & cellfun("numel", varargin) > 1)
    if ! strcmp(name, "axis")
      mlgrader_property(name, given{1});
    elseif numel(given{1}) >= 4
      mlgrader_property("xlim", given{1}(1:2));
      mlgrader_property("ylim", given{1}(3:4));
    end
  end
  if strcmp(name, "axis")
    value = [mlgrader_property("xlim")(:); mlgrader_property("ylim")(:)]';
  else
    value = mlgrader_property(name);
  end
end
