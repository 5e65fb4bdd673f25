function mlgrader_step()
  % Called at each turn of a loop in edited code.
  global mlgrader_steps
  mlgrader_steps(1) += 10;  % as the lines of a turn might count
  if mlgrader_steps(1) > mlgrader_steps(2)
    error("it takes too many steps");
  end
end
