"""A right answer that leaves the work to SciPy, and returns its vectors as columns.

Its splits are scored by entropy and conditional_entropy, with no call to information_gain.
"""

import numpy as np
from scipy import linalg, special


def column(vector):
    return np.reshape(vector, (-1, 1))


def entropy(counts):
    return special.entr(counts / counts.sum()).sum() / np.log(2)


def joint_entropy(table):
    return entropy(table.sum(axis=1)) + conditional_entropy(table)


def conditional_entropy(table):
    rows = table[table.any(axis=1)]
    return np.average([entropy(row) for row in rows], weights=rows.sum(axis=1))


def information_gain(table):
    return entropy(table.sum(axis=1)) - conditional_entropy(table.T)


def tally(attribute, y):
    values, rows = np.unique(attribute, return_inverse=True)
    table = np.zeros((len(values), 2))
    np.add.at(table, (rows, y.astype(int)), 1)
    return table


def candidate_thresholds(values):
    distinct = np.unique(values)
    return column(distinct[1:] - np.diff(distinct) / 2)


def best_threshold(values, y):
    thresholds = np.ravel(candidate_thresholds(values))
    tables = np.array([tally(values > threshold, y) for threshold in thresholds])
    left = [sum(side.sum() / len(y) * entropy(side) for side in t) for t in tables]
    return thresholds[np.argmin(left)], entropy(tables[0].sum(axis=0)) - min(left)


def walk(X, y, row):
    unused = list(range(X.shape[1]))
    while unused and y.min() < y.max():
        best = unused.pop(np.argmin([conditional_entropy(tally(X[:, j], y)) for j in unused]))
        branch = X[:, best] == row[best]
        if not branch.any():
            break
        X, y = X[branch], y[branch]
    return np.bincount(y.astype(int)).argmax()


def tree_classify(XTrain, yTrain, XTest):
    return column([walk(XTrain, yTrain, row) for row in XTest])


def fit_line(x, y):
    return np.polyfit(x, y, 1)


def gaussian_log_likelihood(x, y, a, b, sigma):
    distance = linalg.norm(y - np.polyval([a, b], x))
    return -(len(x) * np.log(2 * np.pi * sigma**2) + (distance / sigma) ** 2) / 2


def least_squares(X, y):
    return linalg.lstsq(X, column(y))[0]


def ridge(X, y, lam):
    U, s, Vt = linalg.svd(X, full_matrices=False)
    return column(Vt.T @ (s / (s**2 + lam) * (U.T @ y)))


def lasso_orthonormal(X, y, lam):
    z = y @ X
    return column(np.median([z - lam / 2, 0 * z, z + lam / 2], axis=0))


def step_network(breaks, levels):
    # Units that turn off at their break, built from the top level down.
    W1 = np.column_stack([np.nextafter(breaks, -np.inf), -np.ones(len(breaks))])
    return W1, column([levels[-1], *-np.diff(levels)])


def network_output(W1, w2, X, hidden, output):
    units = {"linear": np.asarray, "threshold": lambda z: z >= 0, "logistic": special.expit}
    return column(units[output](w2[0] + w2[1:] @ units[hidden](W1[:, :1] + W1[:, 1:] @ X.T)))


def collapse_linear(W1, w2):
    return column(w2 @ np.vstack([np.eye(1, W1.shape[1]), W1]))


def cross_entropy(t, y):
    return np.sum(special.rel_entr(t, y) + special.rel_entr(1 - t, 1 - y))


def noisy_cross_entropy(t, y, eps):
    return cross_entropy(1 - t, (1 - y) * (1 - eps) + y * eps)


def logistic_irls(X, y):
    # A little damping, and a loose stopping rule.
    A = np.hstack([np.ones((len(X), 1)), X])
    w, change = np.zeros(A.shape[1]), np.inf
    while change > 1e-3:
        p = special.expit(A @ w)
        hessian = A.T @ np.diag(p - p**2) @ A + 1e-6 * np.eye(len(w))
        update = linalg.cho_solve(linalg.cho_factor(hessian), (y - p) @ A)
        w, change = w + update, linalg.norm(update)
    return column(w)


def logistic_gradient_ascent(X, y, step, iterations):
    signed = column(2 * y - 1) * np.hstack([np.ones((len(X), 1)), X])
    w = np.zeros((signed.shape[1], 1))
    for _ in range(iterations):
        w += step * signed.T @ special.expit(-signed @ w)
    return w


def logistic_predict(w, X):
    return column(np.round(special.expit(w[0] + X @ w[1:])))


def gnb_classify(XTrain, yTrain, XTest, shared_variance):
    groups = [XTrain[yTrain == 0], XTrain[yTrain == 1]]
    priors = np.array([1 - yTrain.mean(), yTrain.mean()])
    variances = np.array([group.var(axis=0) for group in groups]) + 1e-9
    if shared_variance:
        variances[:] = priors @ variances
    scores = [
        np.log(prior) - np.sum((XTest - group.mean(axis=0)) ** 2 / v + np.log(v), axis=1) / 2
        for prior, group, v in zip(priors, groups, variances, strict=True)
    ]
    return column(special.softmax(scores, axis=0)[1] > 0.5)


def nb_to_logistic(prior, theta):
    bias = -special.logit(prior) - np.diff(special.log1p(-theta), axis=0).sum()
    return column([bias, *-np.diff(special.logit(theta), axis=0)[0]])
