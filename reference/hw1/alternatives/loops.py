"""A right answer in scalar loops and lists. Ties go to the last choice."""

import math
from collections import Counter

import numpy as np


def entropy(counts):
    total, bits = sum(counts), 0.0
    for count in counts:
        if count > 0:
            bits -= count / total * math.log(count / total, 2)
    return bits


def joint_entropy(table):
    cells = [count for row in table for count in row if count > 0]
    total = sum(cells)
    return math.log2(total) - sum(count * math.log2(count) for count in cells) / total


def conditional_entropy(table):
    total, bits = sum(map(sum, table)), 0.0
    for row in table:
        for count in row:
            if count > 0:
                bits += count / total * math.log2(sum(row) / count)
    return bits


def information_gain(table):
    total = sum(map(sum, table))
    gain = entropy(sum(table))
    for row in table:
        if sum(row) > 0:
            gain -= sum(row) / total * entropy(row)
    return gain


def candidate_thresholds(values):
    ordered = sorted(set(values))
    return [ordered[i] + (ordered[i + 1] - ordered[i]) / 2 for i in range(len(ordered) - 1)]


def spread(labels):
    """The entropy of some labels, times their number."""
    return -sum(k * math.log2(k / len(labels)) for k in Counter(labels).values())


def best_threshold(values, y):
    best = [None, -math.inf]
    for threshold in candidate_thresholds(values):
        low = [y[i] for i in range(len(y)) if values[i] < threshold]
        high = [y[i] for i in range(len(y)) if values[i] >= threshold]
        gain = (spread(y) - spread(low) - spread(high)) / len(y)
        if gain >= best[1]:
            best = [threshold, gain]
    return best


def grow(examples, attributes):
    """The textbook tree, which may split on any unused attribute, even a constant one."""
    labels = [label for _, label in examples]
    node = {"label": 2 * sum(labels) >= len(labels), "children": {}}
    if len(set(labels)) == 1 or not attributes:
        return node
    most = -math.inf
    for j in attributes:
        groups = {}
        for example in examples:
            groups.setdefault(example[0][j], []).append(example)
        table = np.zeros((len(groups), 2))
        for i, value in enumerate(sorted(groups)):
            for _, label in groups[value]:
                table[i, int(label)] += 1
        if (gain := information_gain(table)) >= most:
            most, node["attribute"], branches = gain, j, groups
    unused = [j for j in attributes if j != node["attribute"]]
    node["children"] = {value: grow(group, unused) for value, group in branches.items()}
    return node


def tree_classify(XTrain, yTrain, XTest):
    root = grow(list(zip(XTrain, yTrain, strict=True)), range(len(XTrain[0])))
    labels = []
    for row in XTest:
        node = root
        while node["children"] and row[node["attribute"]] in node["children"]:
            node = node["children"][row[node["attribute"]]]
        labels.append(node["label"])
    return labels


def dot(u, v):
    total = 0.0
    for i in range(len(u)):
        total += u[i] * v[i]
    return total


def solve(A, b):
    """Gauss-Jordan elimination. A is positive definite, so it needs no pivoting."""
    rows = [[*A[i], b[i]] for i in range(len(b))]
    for i in range(len(b)):
        rows[i] = [entry / rows[i][i] for entry in rows[i]]
        for k in range(len(b)):
            if k != i:
                rows[k] = [rows[k][j] - rows[k][i] * rows[i][j] for j in range(len(b) + 1)]
    return [row[-1] for row in rows]


def columns(X):
    return list(zip(*X, strict=True))


def fit_line(x, y):
    n, sx, sy, sxx, sxy = len(x), sum(x), sum(y), dot(x, x), dot(x, y)
    return [(n * sxy - sx * sy) / (n * sxx - sx**2), (sxx * sy - sx * sxy) / (n * sxx - sx**2)]


def gaussian_log_likelihood(x, y, a, b, sigma):
    total = 0.0
    for i in range(len(x)):
        height = math.exp(-((y[i] - a * x[i] - b) ** 2) / (2 * sigma**2))
        total += math.log(height / math.sqrt(2 * math.pi * sigma**2))
    return total


def least_squares(X, y):
    features = columns(X)
    return solve([[dot(u, v) for v in features] for u in features], [dot(u, y) for u in features])


def ridge(X, y, lam):
    features = columns(X)
    gram = [[dot(u, v) for v in features] for u in features]
    for j in range(len(gram)):
        gram[j][j] += lam
    return solve(gram, [dot(u, y) for u in features])


def lasso_orthonormal(X, y, lam):
    beta = []
    for column in columns(X):
        z = dot(column, y)
        if z > lam / 2:
            beta.append(z - lam / 2)
        elif z < -lam / 2:
            beta.append(z + lam / 2)
        else:
            beta.append(0)
    return beta


def step_network(breaks, levels):
    # One unit turns on at the start of each level, and another takes it back at its end.
    W1, w2 = [], [levels[0]]
    for i in range(len(breaks)):
        W1 += [[-0.1 * breaks[i], 0.1], [-3 * breaks[i], 3]]
        w2 += [-levels[i], levels[i + 1]]
    return W1, w2


def unit(kind, weights, inputs):
    z = weights[0] + dot(weights[1:], inputs)
    if kind == "logistic":
        return 1 / (1 + math.exp(-z))
    if kind == "threshold":
        return 0 if z < 0 else 1
    return z


def network_output(W1, w2, X, hidden, output):
    return [unit(output, w2, [unit(hidden, weights, x) for weights in W1]) for x in X]


def collapse_linear(W1, w2):
    w = [w2[0]] + [0.0] * (len(W1[0]) - 1)
    for h in range(len(W1)):
        for j in range(len(w)):
            w[j] += w2[h + 1] * W1[h][j]
    return w


def cross_entropy(t, y):
    error = 0.0
    for i in range(len(t)):
        error -= math.log(y[i] if t[i] == 1 else 1 - y[i])
    return error


def noisy_cross_entropy(t, y, eps):
    error = 0.0
    for i in range(len(t)):
        agrees = y[i] if t[i] == 1 else 1 - y[i]
        error -= math.log((1 - eps) * agrees + eps * (1 - agrees))
    return error


def logistic_irls(X, y):
    # The reweighted least squares of the name, stopped when the log likelihood settles.
    d = len(X[0]) + 1
    w, before = [0.0] * d, -math.inf
    while True:
        A, b, now = [[0.0] * d for _ in range(d)], [0.0] * d, 0.0
        for x, label in zip(X, y, strict=True):
            row, p = [1, *x], unit("logistic", w, x)
            now += math.log(p if label else 1 - p)
            target = dot(row, w) + (label - p) / (p * (1 - p))
            for j in range(d):
                b[j] += p * (1 - p) * row[j] * target
                for k in range(d):
                    A[j][k] += p * (1 - p) * row[j] * row[k]
        if now - before < 1e-5:
            return w
        w, before = solve(A, b), now


def logistic_gradient_ascent(X, y, step, iterations):
    w = [0.0] * (len(X[0]) + 1)
    features = [[1.0] * len(X), *columns(X)]
    for _ in range(iterations):
        errors = [y[i] - unit("logistic", w, X[i]) for i in range(len(X))]
        w = [w[j] + step * dot(features[j], errors) for j in range(len(w))]
    return w


def logistic_predict(w, X):
    return [unit("logistic", w, x) >= 0.5 for x in X]


def gnb_classify(XTrain, yTrain, XTest, shared_variance):
    sizes = [list(yTrain).count(c) for c in (0, 1)]
    scores = [[math.log(size / len(yTrain)) for size in sizes] for _ in XTest]
    for j, column in enumerate(columns(XTrain)):
        means, squares = [0.0, 0.0], [0.0, 0.0]
        for value, c in zip(column, map(int, yTrain), strict=True):
            means[c] += value / sizes[c]
        for value, c in zip(column, map(int, yTrain), strict=True):
            squares[c] += (value - means[c]) ** 2
        for c in (0, 1):
            variance = sum(squares) / sum(sizes) if shared_variance else squares[c] / sizes[c]
            for i, row in enumerate(XTest):
                scores[i][c] -= math.log(2 * math.pi * variance) / 2
                scores[i][c] -= (row[j] - means[c]) ** 2 / (2 * variance)
    return [0 if zero > one else 1 for zero, one in scores]


def nb_to_logistic(prior, theta):
    w = [math.log(1 - prior) - math.log(prior)]
    for zero, one in columns(theta):
        w[0] += math.log(1 - zero) - math.log(1 - one)
        w.append(math.log(zero * (1 - one) / (one * (1 - zero))))
    return w
