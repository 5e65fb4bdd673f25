function varargout = mlgrader_original(name, varargin)
  % Call Octave's own function, from where its stand-in cannot be seen.
  [varargout{1:nargout}] = feval(name, varargin{:});
end
