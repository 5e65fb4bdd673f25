function [name, outputs, codes, arrays] = mlgrader_request()
  % Read the grader's next message. Its form is in messages.py.
  % `codes` and `arrays` have an item for each call. Built-in functions make all the arrays at once.
  header = mlgrader_read(5, "uint32");
  if numel(header) < 5
    exit(0);
  end
  [~, name_length, outputs, calls, count] = num2cell(header){:};  % after the frame's own length
  sizes = reshape(mlgrader_read(2 * (calls + count), "uint32"), 2, []);
  of_calls = sizes(:, 1:calls);
  of_arrays = sizes(:, calls + 1:end)(:);

  text = char(mlgrader_read(name_length + sum(of_calls(1, :)), "uint8"))';
  name = text(1:name_length);
  codes = mat2cell(text(name_length + 1:end), 1, of_calls(1, :));

  parts = mat2cell(mlgrader_read(sum(of_arrays), "double"), of_arrays, 1)';
  arrays = cellfun(@reshape, parts(2:2:end), parts(1:2:end), "UniformOutput", false);
  arrays = mat2cell(arrays, 1, of_calls(2, :));
end
