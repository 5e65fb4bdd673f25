function words = top_words_by_ratio(D, vocabulary, y, k)
  [~, order] = sort(D(y, :) ./ D(3 - y, :), 'descend');
  words = vocabulary(order(1:k));
end
