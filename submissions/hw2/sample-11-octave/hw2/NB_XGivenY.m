% An invented submission: only 3.3 to 3.6, in Octave, with a file for each function.
function [D] = NB_XGivenY(XTrain, yTrain)
  D = zeros(2, size(XTrain, 2));
  for y = 1:2
    docs = XTrain(yTrain == y, :);
    D(y, :) = (sum(docs, 1) + 1.001 - 1) / (size(docs, 1) + 1.001 + 1.9 - 2);
  end
end
