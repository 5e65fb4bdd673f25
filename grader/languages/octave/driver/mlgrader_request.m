function [name, outputs, codes, pools] = mlgrader_request()
  % Read the grader's next message. Its form is in messages.py.
  header = mlgrader_read(4, "uint32");  % after the frame's own length
  if numel(header) < 4
    exit(0);
  end
  sizes = reshape(mlgrader_read(2 * header(4), "uint32"), 2, []);
  text = char(mlgrader_read(header(2) + sum(sizes(1, :)), "uint8"))';
  name = text(1:header(2));
  outputs = header(3);
  codes = mat2cell(text(header(2) + 1:end), 1, sizes(1, :));
  pools = mat2cell(mlgrader_read(sum(sizes(2, :)), "double"), sizes(2, :), 1);
end
