function result = top_words_by_ratio(D, vocabulary, y, k)
  % Return the k words that most favour class y (1 or 2), best first.
  %
  % Rank a word by how many times as likely it is to be in a document of class y as in one of
  % the other class. The arguments are those of top_words, and ties may come in any order.
  % An entry of D may be as small as 1e-12.

  error('top_words_by_ratio is not implemented yet');
end
