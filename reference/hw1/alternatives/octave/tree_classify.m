function labels = tree_classify(XTrain, yTrain, XTest)
  tree = grow(XTrain, yTrain);
  labels = zeros(rows(XTest), 1);
  for i = 1:rows(XTest)
    labels(i) = descend(tree, XTest(i, :));
  end
end

function node = grow(X, y)
  node = struct('label', mean(y) > 0.5, 'column', 1, 'values', []);
  varying = find(any(X ~= X(1, :), 1));
  if all(y == y(1)) || isempty(varying)
    return
  end
  [~, best] = max(arrayfun(@(j) information_gain(count_table(X(:, j), y)), varying));
  node.column = varying(best);
  node.values = unique(X(:, node.column));
  for v = 1:numel(node.values)
    branch = X(:, node.column) == node.values(v);
    node.children{v} = grow(X(branch, :), y(branch));
  end
end

function label = descend(node, x)
  branch = find(node.values == x(node.column));
  if isempty(branch)
    label = node.label;
  else
    label = descend(node.children{branch}, x);
  end
end
