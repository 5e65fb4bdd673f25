function result = entropy(counts)
  % The entropy, in bits, of the class of an example drawn at random.
  %
  % counts holds the number of examples in each class. There may be any number of classes,
  % even just one, and some of them may be empty.

  error('entropy is not implemented yet');
end
