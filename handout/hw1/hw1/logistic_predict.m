function result = logistic_predict(w, X)
  % The more probable label, 0 or 1, for each row of the n x d matrix X.
  %
  % w holds the d + 1 weights, bias first, of the model in logistic_irls. Where both labels are
  % equally probable, either will do. n and d may be 1, and any of the weights may be 0.

  error('logistic_predict is not implemented yet');
end
