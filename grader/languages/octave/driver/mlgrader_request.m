function [name, outputs, codes, pools] = mlgrader_request(requests)
  % Read the grader's next message. Its form is in messages.py.
  header = fread(requests, 4, "uint32");  % after the frame's own length
  if numel(header) < 4
    exit(0);
  end
  sizes = fread(requests, [2, header(4)], "uint32");
  text = fread(requests, [1, header(2) + sum(sizes(1, :))], "char=>char");
  name = text(1:header(2));
  outputs = header(3);
  codes = mat2cell(text(header(2) + 1:end), 1, sizes(1, :));
  pools = mat2cell(fread(requests, sum(sizes(2, :)), "double")(:), sizes(2, :), 1);
end
