function values = mlgrader_read(count, type)
  % A column of the next values that the grader has sent. It is shorter once the grader has gone.
  global mlgrader_pipes
  if ! mlgrader_pipes(3)
    values = fread(mlgrader_pipes(1), count, type)(:);
    return
  end
  letters = fread(mlgrader_pipes(1), 2 * count * sizeof(cast(0, type)), "uint8=>uint8")(:) - 65;
  values = double(typecast(16 * letters(1:2:end) + letters(2:2:end), type))(:);
end
