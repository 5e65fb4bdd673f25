function share = ClassificationError(yHat, yTruth)
  % Return the share of places in which two vectors of labels, of equal length, differ.
  share = mean(yHat(:) ~= yTruth(:));
end
