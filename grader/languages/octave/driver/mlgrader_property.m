function value = mlgrader_property(name, value)
  % A graphics property, as last set on any object. Until then it has the real one's size.
  persistent known = initial();
  name = lower(name);
  if nargin > 1
    known.(name) = value;
  elseif isfield(known, name)
    value = known.(name);
  elseif isempty(name)
    value = known;
  else
    value = mlgrader_graphics(1);
  end
end

function known = initial()
  % Finite, for a grid to predict on, and nobody's answer.
  ends = [-0.0517293, 1.0486131];
  for axis = "xyzc"
    known.([axis "lim"]) = known.([axis "data"]) = ends;
    known.([axis "tick"]) = linspace(ends(1), ends(2), 6);
    known.([axis "ticklabel"]) = repmat({""}, 1, 6);
  end
  for name = {"position", "outerposition", "paperposition", "screensize", "extent", "tightinset"}
    known.(name{1}) = [0.13, 0.11, 0.775, 0.815];
  end
  known.color = known.facecolor = known.dataaspectratio = known.plotboxaspectratio = ends([2, 2, 2]);
  known.colororder = get(0, "defaultaxescolororder");
  known.colormap = get(0, "defaultfigurecolormap");
  known.children = mlgrader_graphics(16);
  known.string = known.tag = known.name = "";
end
