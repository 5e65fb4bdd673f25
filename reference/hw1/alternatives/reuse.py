"""A right answer that builds each function on the others wherever it can.

What calls what here decides which later questions a student keeps after an earlier mistake.
"""

import numpy as np


def entropy(counts):
    p = np.ravel(counts) / np.sum(counts)
    return -np.sum(p * np.log2(np.where(p > 0, p, 1)))


def joint_entropy(table):
    return entropy(table.flatten())


def conditional_entropy(table):
    return joint_entropy(table) - entropy(table.sum(axis=1))


def information_gain(table):
    return entropy(table.sum(axis=1)) + entropy(table.sum(axis=0)) - joint_entropy(table)


def crosstab(attribute, y):
    return (np.unique(attribute)[:, None] == attribute) @ np.column_stack([1 - y, y])


def candidate_thresholds(values):
    return np.convolve(np.unique(values), [0.5, 0.5], "valid")


def best_threshold(values, y):
    options = [
        (information_gain(crosstab(values <= t, y)), t) for t in candidate_thresholds(values)
    ]
    return max(options)[::-1]


def grow(X, y, unused):
    """A function from a row to its label. Any unused attribute may split, even a constant one."""
    majority = int(y.mean() > 0.5)
    if len(set(y)) == 1 or not unused:
        return lambda row: majority
    j = max(unused, key=lambda j: information_gain(crosstab(X[:, j], y)))
    rest = [k for k in unused if k != j]
    children = {v: grow(X[X[:, j] == v], y[X[:, j] == v], rest) for v in set(X[:, j])}
    return lambda row: children[row[j]](row) if row[j] in children else majority


def tree_classify(XTrain, yTrain, XTest):
    return np.apply_along_axis(grow(XTrain, yTrain, range(XTrain.shape[1])), 1, XTest)


def least_squares(X, y):
    return np.linalg.inv(X.T @ X) @ X.T @ y


def fit_line(x, y):
    return least_squares(np.column_stack([x, np.ones_like(x)]), y)


def gaussian_log_likelihood(x, y, a, b, sigma):
    return -0.5 * np.sum(np.log(2 * np.pi * sigma**2) + ((a * x + b - y) / sigma) ** 2)


def ridge(X, y, lam):
    d = X.shape[1]
    return least_squares(np.vstack([X, np.sqrt(lam) * np.eye(d)]), np.append(y, np.zeros(d)))


def lasso_orthonormal(X, y, lam):
    beta = least_squares(X, y)
    return np.sign(beta) * np.maximum(np.abs(beta) - lam / 2, 0)


def step_network(breaks, levels):
    # The units in falling order, and one that is always on in place of the output's bias.
    W1 = np.vstack([np.column_stack([-breaks, np.ones_like(breaks)])[::-1], [0, 0]])
    return W1, np.append(0, np.diff(levels, prepend=0)[::-1])


def layer(kind, W, X):
    z = np.insert(X, 0, 1, axis=1) @ W.T
    if kind == "logistic":
        return (1 + np.tanh(z / 2)) / 2
    return np.heaviside(z, 1) if kind == "threshold" else z


def network_output(W1, w2, X, hidden, output):
    return layer(output, w2, layer(hidden, W1, X))


def collapse_linear(W1, w2):
    d = W1.shape[1] - 1
    outputs = np.ravel(network_output(W1, w2, np.eye(d + 1, d, k=-1), "linear", "linear"))
    return np.append(outputs[0], outputs[1:] - outputs[0])


def cross_entropy(t, y):
    return -np.log(np.abs(1 - t - y)).sum()


def noisy_cross_entropy(t, y, eps):
    return cross_entropy(t, eps + (1 - 2 * eps) * y)


def logistic_irls(X, y):
    A, w = np.insert(X, 0, 1, axis=1), np.zeros(X.shape[1] + 1)
    for _ in range(10):
        p = layer("logistic", w, X)
        root = np.sqrt(p * (1 - p))
        w = np.ravel(least_squares(A * root[:, None], root * (A @ w) + (y - p) / root))
    return w


def logistic_gradient_ascent(X, y, step, iterations):
    w = np.zeros(X.shape[1] + 1)
    for _ in range(iterations):
        errors = y - layer("logistic", w, X)
        w = w + step * np.append(errors.sum(), errors @ X)
    return w


def logistic_predict(w, X):
    return layer("threshold", w, X)


def gnb_classify(XTrain, yTrain, XTest, shared_variance):
    members = np.array([1 - yTrain, yTrain])
    sizes = members.sum(axis=1, keepdims=True)
    means = members @ XTrain / sizes
    squares = (XTrain - members.T @ means) ** 2
    variances = squares.mean(axis=0) if shared_variance else members @ squares / sizes
    costs = np.log(variances) + (XTest[:, None] - means) ** 2 / variances
    return np.argmin(costs.sum(axis=2) - 2 * np.log(sizes.T), axis=1)


def nb_to_logistic(prior, theta):
    logits = np.log(theta / (1 - theta))
    nothing_present = np.log([1 - prior, prior]) + np.log1p(-theta).sum(axis=1)
    return np.append(nothing_present[0] - nothing_present[1], logits[0] - logits[1])
