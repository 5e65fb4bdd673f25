function mlgrader_serve(in_letters)
  % Answer the grader's requests until it hangs up. Their form is in messages.py.
  % The loop runs for every call of every student, so it is kept short.
  % If `in_letters`, each byte on the pipes is two letters, as sandbox/frames.py describes.
  global mlgrader_printed mlgrader_pipes
  [requests, answers] = claim_pipes();
  mlgrader_pipes = [requests, answers, in_letters];
  quieten();
  install();
  mlgrader_write(typecast(uint8("is ready"), "double"));

  fresh = true;
  while true
    [name, outputs, codes, arrays] = mlgrader_request();
    if fresh
      evalin("base", "try, mlgrader_globals; end");
      fresh = false;
    end
    student = [];
    for i = 1:numel(codes)
      inputs = a = arrays{i};
      if codes{i}  % which reads `a`
        inputs = eval(codes{i});
      end
      mlgrader_printed = [];
      try
        if isempty(student)
          student = mlgrader_handle(name);
        end
        if outputs == 1
          value = student(inputs{:});
        elseif outputs
          value = cell(1, outputs);
          [value{:}] = student(inputs{:});
        else
          value = [];
          student(inputs{:});
        end
        kind = outputs;
        answer = mlgrader_packed(value, 12);
      catch failure
        kind = -1;
        answer = mlgrader_packed(described(failure), 2);
      end
      mlgrader_write([numel(mlgrader_printed); mlgrader_printed; kind; answer]);
    end
  end
end

function [requests, answers] = claim_pipes()
  % Move the requests and answers off the standard streams, where any print would spoil them.
  nowhere = merge(ispc(), "NUL", "/dev/null");
  source = fopen(nowhere, "r");
  sink = fopen(nowhere, "w");
  requests = fopen(nowhere, "r");
  answers = fopen(nowhere, "w");
  dup2(stdin, requests);
  dup2(stdout, answers);
  dup2(source, stdin);
  dup2(sink, stdout);
end

function quieten()
  warning("off", "all");
  silent_functions(true);  % a missing semicolon formats nothing
  missing_function_hook("");  % it searches the disk for packages to suggest
  crash_dumps_octave_core(false);
  % Code that draws random numbers gets the same score every time.
  for generator = {@rand, @randn, @rande, @randg, @randp}
    generator{1}("state", 0);
  end
end

function install()
  % A file in own/ that bears the name of one of Octave's functions becomes private to the
  % student's code, so that neither this driver nor Octave's library can come to call it.
  % A file in spare/ is wanted only where its name is free.
  mkdir("code/private");
  for folder = {"spare", "own"}
    for file = glob([folder{1} "/*.m"])'
      name = file{1}(numel(folder{1}) + 2:end - 2);
      if is_free(name)
        copy(file{1}, ["code/" name ".m"]);
      elseif strcmp(folder{1}, "own")
        copy(file{1}, ["code/private/" name ".m"]);
      end
    end
  end
  % So is one in aliases/, which has a folder of its own since a disk may ignore letter case.
  mkdir("code/mlgrader_aliases");
  for file = glob("aliases/*.m")'
    if is_free(file{1}(9:end - 2))
      copy(file{1}, ["code/mlgrader_" file{1}]);
    end
  end
  addpath([pwd() "/driver"], [pwd() "/code"], [pwd() "/code/mlgrader_aliases"]);
  cd("code");
end

function yes = is_free(name)
  yes = ! (any(exist(name, "file") == [2, 3]) || exist(name, "builtin"));
end

function copy(from, to)
  % copyfile starts a process, and the sandbox lets no file move between folders.
  source = fopen(from, "r");
  target = fopen(to, "w");
  fwrite(target, fread(source));
  fclose(source);
  fclose(target);
end

function parts = described(failure)
  stack = failure.stack(1:min(end, 24));
  frames = [{stack.line}; {stack.file}];
  parts = {failure.identifier, failure.message(1:min(end, 2000)), sprintf("%d %s\n", frames{:})};
end
