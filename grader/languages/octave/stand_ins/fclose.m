function status = fclose(file)
  % "all" leaves the grader's pipes open.
  global mlgrader_pipes
  if strcmp(file, "all")
    file = fopen("all");
  end
  status = 0;
  for one = file(file > max(mlgrader_pipes))(:)'
    status = mlgrader_original("fclose", one);
  end
end
