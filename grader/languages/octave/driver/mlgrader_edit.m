function report = mlgrader_edit(most, varargin)
  % Replace functions, given as a name and a text for each, and allow their loops `most` turns.
  global mlgrader_steps
  persistent written = struct();
  for i = 1:2:numel(varargin)
    [name, text] = varargin{i:i + 1};
    if ! (isfield(written, name) && strcmp(written.(name), text))
      written.(name) = text;
      file = fopen([name ".m"], "w");
      fwrite(file, text);
      fclose(file);
      clear("-f", name);
    end
  end
  report = {[mlgrader_steps, 0](1)};
  mlgrader_steps = [0, most];
end
