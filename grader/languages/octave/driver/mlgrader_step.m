function mlgrader_step()
  % Called at each turn of a loop in edited code.
  global mlgrader_steps
  mlgrader_steps(1) += 10;  % a turn takes about as long as that many lines of Python
  if mlgrader_steps(1) > mlgrader_steps(2)
    error("it takes too many steps");
  end
end
