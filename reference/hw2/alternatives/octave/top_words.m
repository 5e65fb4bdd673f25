function words = top_words(D, vocabulary, y, k)
  [~, order] = sort(D(y, :), 'descend');
  words = vocabulary(order(1:k));
end
