function mlgrader_found = mlgrader_handle(mlgrader_name)
  % Placed beside the student's code, from where its private functions can be seen.
  mlgrader_found = builtin("eval", ["@" mlgrader_name]);
end
