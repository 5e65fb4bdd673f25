function frame = getframe(varargin)
  frame = struct("cdata", zeros(2, 2, 3, "uint8"), "colormap", []);
end
