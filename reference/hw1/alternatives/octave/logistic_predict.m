function labels = logistic_predict(w, X)
  labels = with_bias(X) * w > 0;
end
