function labels = tree_classify(XTrain, yTrain, XTest)
  % A label, 0 or 1, for each row of XTest, from a fully grown ID3 tree.
  %
  % XTrain is n x d, yTrain holds its n labels, and XTest is m x d. Every column is categorical:
  % its whole numbers are only names, and a split on it has a branch for each value.
  % A node is a leaf only when its examples share one label or agree on every attribute; a gain
  % of zero is no reason to stop. A leaf gives its majority label. So does any other node, to a
  % row whose value none of that node's examples has. Break ties as you like.
  % The root itself may be a leaf, and any of n, d and m may be 1.

  error('tree_classify is not implemented yet');
end
