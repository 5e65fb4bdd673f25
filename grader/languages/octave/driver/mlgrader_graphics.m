function handles = mlgrader_graphics(count)
  % What stands for graphics handles: like Octave's, no whole numbers, and so nobody's answer.
  handles = -17.0517293 * ones(count, 1);
end
