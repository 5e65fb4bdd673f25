function work = mlgrader_edit(most, varargin)
  % Replace functions, given as a name and a text for each, and allow their loops `most` steps.
  % Gives the steps since the last time, and whether they all parse.
  global mlgrader_steps
  persistent written = struct();
  mlock();
  steps = 4 * [mlgrader_steps, 0](1);  % in lines of Python, by the time that they take
  loads = true;
  for i = 1:2:numel(varargin)
    [name, text] = varargin{i:i + 1};
    if ! (isfield(written, name) && strcmp(written.(name), text))
      written.(name) = text;
      is_private = isfile(["private/" name ".m"]);
      file = fopen([merge(is_private, "private/", "") name ".m"], "w");
      fwrite(file, text);
      fclose(file);
      clear("-f", {name}{! is_private});  % a private function cannot be cleared by its name
      steps += 300;  % reading it again takes about as long
    end
    try
      nargin(mlgrader_handle(name));
    catch
      loads = false;
    end
  end
  work = {steps, loads};
  mlgrader_steps = [0, most];
end
