function varargout = substitute(varargin)
  own = ["mlgrader_own_" mfilename()];
  answers = mlgrader_ask(mfilename(), varargin);
  if isempty(answers)
    [varargout{1:nargout}] = feval(own, varargin{:});
    return
  end
  varargout = cell(1, nargout);
  % Outputs that the student has added are theirs to give, if their version can.
  if nargout > numel(answers)
    try
      [varargout{:}] = feval(own, varargin{:});
    end
  end
  varargout(1:numel(answers)) = answers;
end
