function result = top_words(D, vocabulary, y, k)
  % Return the k words most likely to be in a document of class y (1 or 2), best first.
  %
  % D is 2 x V, as from NB_XGivenY, and vocabulary holds the V words in the order of its
  % columns. k is from 1 to V, and V may be 1. Words that tie may come in any order.

  error('top_words is not implemented yet');
end
