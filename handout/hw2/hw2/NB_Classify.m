function yHat = NB_Classify(D, p, X)
  % Return yHat, the vector of the most probable label, 1 or 2, for each row of X.
  %
  % D is 2 x V, as from NB_XGivenY, and p is P(Y = 1); all are strictly between 0 and 1.
  % X is m x V, of zeros and ones, and V may run to thousands. In a tie either label is right.
  % m and V may be 1, a document may hold no word, and an entry of D may be as small as 1e-12.

  error('NB_Classify is not implemented yet');
end
