function mlgrader_write(doubles)
  % Send the grader one frame.
  global mlgrader_pipes
  if mlgrader_pipes(3)
    bytes = [typecast(uint32(8 * numel(doubles)), "uint8"), typecast(doubles', "uint8")];
    fwrite(mlgrader_pipes(2), 65 + [bitshift(bytes, -4); bitand(bytes, 15)]);
  else
    fwrite(mlgrader_pipes(2), 8 * numel(doubles), "uint32");
    fwrite(mlgrader_pipes(2), doubles, "double");
  end
  fflush(mlgrader_pipes(2));
end
