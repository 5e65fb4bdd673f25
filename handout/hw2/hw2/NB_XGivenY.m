function D = NB_XGivenY(XTrain, yTrain)
  % Return D, the 2 x V matrix of estimates of P(word is present | class).
  %
  % XTrain is n x V, with a 1 where a document (row) holds a word (column) and 0 elsewhere.
  % yTrain is the vector of the n labels, 1 or 2; both occur. The first row of D is class 1.
  % Each entry is the MAP estimate under a Beta(1.001, 1.9) prior. A class may have a single
  % document, and V may be 1.

  error('NB_XGivenY is not implemented yet');
end
