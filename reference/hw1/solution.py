"""Homework 1: decision trees, linear regression, neural networks and logistic regression."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

Vector = NDArray[np.floating]
Matrix = NDArray[np.floating]
Labels = NDArray[np.int64]


# 1. Decision trees


def entropy(counts: Vector) -> float:
    """The entropy, in bits, of the class of an example drawn at random.

    counts holds the number of examples in each class. There may be any number of classes,
    even just one, and some of them may be empty.
    """
    p = counts[counts > 0] / counts.sum()  # p log(1/p) tends to 0 with p
    return float(p @ np.log2(1 / p))


def joint_entropy(table: Matrix) -> float:
    """The entropy, in bits, of an attribute and the class together.

    table holds counts: a row for each value of the attribute, a column for each class.
    Cells, rows and columns may be empty.
    """
    return entropy(table.ravel())


def conditional_entropy(table: Matrix) -> float:
    """The entropy, in bits, of the class given the attribute.

    table holds counts: a row for each value of the attribute, a column for each class.
    Cells, rows and columns may be empty. There may be a single row or column.
    """
    return float(sum(row.sum() * entropy(row) for row in table if row.any()) / table.sum())


def information_gain(table: Matrix) -> float:
    """The information, in bits, that an attribute gives about the class.

    table holds counts: a row for each value of the attribute, a column for each class.
    Cells, rows and columns may be empty. There may be a single row or column.
    """
    return entropy(table.sum(axis=0)) - conditional_entropy(table)


def count_table(attribute: Vector | NDArray[np.bool_], y: Vector) -> Matrix:
    """How often each value of an attribute occurs with class 0 and with class 1."""
    groups = [y[attribute == value] for value in np.unique(attribute)]
    return np.array([[len(group) - group.sum(), group.sum()] for group in groups])


def candidate_thresholds(values: Vector) -> Vector:
    """The thresholds worth trying on a continuous attribute, as an ascending vector.

    Give one for each way to split the examples into a lower and an upper group, neither of them
    empty, and put it in the centre of the range of thresholds that make that split.
    values is in no order and may hold repeats. At least two of its entries differ.
    """
    distinct = np.unique(values)
    return (distinct[:-1] + distinct[1:]) / 2


def best_threshold(values: Vector, y: Vector) -> tuple[float, float]:
    """The best split of a continuous attribute, as two numbers: threshold, gain.

    The threshold is the candidate whose split tells most about the labels y (0 or 1, one for
    each entry of values), and the gain is that information, in bits. Any of several equally
    good candidates will do. At least two of the values differ, so there may be a single
    candidate. The labels may all be the same.
    """
    thresholds = candidate_thresholds(values)
    gains = [information_gain(count_table(values > threshold, y)) for threshold in thresholds]
    best = np.argmax(gains)
    return float(thresholds[best]), gains[best]


def tree_classify(XTrain: Matrix, yTrain: Vector, XTest: Matrix) -> Labels:
    """A label, 0 or 1, for each row of XTest, from a fully grown ID3 tree.

    XTrain is n x d, yTrain holds its n labels, and XTest is m x d. Every column is categorical:
    its whole numbers are only names, and a split on it has a branch for each value.
    A node is a leaf only when its examples share one label or agree on every attribute; a gain
    of zero is no reason to stop. A leaf gives its majority label. So does any other node, to a
    row whose value none of that node's examples has. Break ties as you like.
    The root itself may be a leaf, and any of n, d and m may be 1.
    """
    labels = np.full(len(XTest), round(yTrain.mean()))
    varying = np.flatnonzero(np.ptp(XTrain, axis=0))
    if np.ptp(yTrain) and len(varying):
        best = max(varying, key=lambda j: information_gain(count_table(XTrain[:, j], yTrain)))
        # Grow only the branches that a test row takes. The other rows keep the majority label.
        for value in np.intersect1d(XTrain[:, best], XTest[:, best]):
            train, test = XTrain[:, best] == value, XTest[:, best] == value
            labels[test] = tree_classify(XTrain[train], yTrain[train], XTest[test])
    return labels


# 2. Linear regression


def fit_line(x: Vector, y: Vector) -> tuple[float, float]:
    """The line y = a x + b with the least squared error, as two numbers: a, b.

    x and y are vectors of one length, and at least two entries of x differ. Those of y may all
    be the same. The data may be as small as 1e-5.
    """
    centred = x - x.mean()
    a = centred @ y / (centred @ centred)
    return float(a), float(y.mean() - a * x.mean())


def gaussian_log_likelihood(x: Vector, y: Vector, a: float, b: float, sigma: float) -> float:
    """The natural log of the likelihood of the whole sample y, given x.

    Each entry of y is a x + b plus independent Gaussian noise with mean 0 and standard
    deviation sigma. The sample may have thousands of points. The data and sigma may be as small
    as 1e-4.
    """
    z = (y - (a * x + b)) / sigma
    return float(-len(y) * np.log(sigma * np.sqrt(2 * np.pi)) - z @ z / 2)


def least_squares(X: Matrix, y: Vector) -> Vector:
    """The d weights beta for which X beta predicts y with the least squared error.

    X is n x d, with independent columns. Use it as it is: add no column for a bias.
    n and d may be 1, y may be zero, and the data may be as small as 1e-5.
    """
    return np.linalg.solve(X.T @ X, X.T @ y)


def ridge(X: Matrix, y: Vector, lam: float) -> Vector:
    """The d weights beta that minimise the sum of squared errors plus a ridge penalty.

    The predictions are X beta, where X is n x d and no column is added. The penalty is lam times
    the sum of the squares of all the weights. lam is at least 0, and where it is above 0 the
    columns of X need not be independent. n and d may be 1, and y or a column may be zero.
    The data may be as small as 1e-5, with lam to match.
    """
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


def lasso_orthonormal(X: Matrix, y: Vector, lam: float) -> Vector:
    """The d weights beta that minimise the sum of squared errors plus a lasso penalty.

    The predictions are X beta, where X is n x d with orthonormal columns. The penalty is lam
    times the sum of the absolute values of the weights, and lam is at least 0. n and d may be 1.
    y may be zero, or as small as 1e-5.
    """
    unpenalised = X.T @ y
    # Each weight moves lam / 2 towards zero, and stops there.
    return unpenalised - np.clip(unpenalised, -lam / 2, lam / 2)


# 3. Neural networks

UNITS: dict[str, Callable[[Matrix], Matrix]] = {
    "linear": lambda z: z,
    "threshold": lambda z: np.where(z >= 0, 1.0, 0.0),
    "logistic": expit,
}


def with_bias(X: Matrix) -> Matrix:
    """X with a column of ones in front, for the bias to multiply."""
    return np.column_stack([np.ones(len(X)), X])


def step_network(breaks: Vector, levels: Vector) -> tuple[Matrix, Vector]:
    """The weights of a network that computes a step function of one input, as W1, w2.

    breaks is strictly ascending and not empty, and levels has one entry more. The function has
    the first level below the first break, and takes the next level at each break, the break
    itself included. The hidden units are threshold units (1 at zero and above, else 0), and the
    output unit is linear. For any number H of hidden units, W1 is H x 2, with a row for each,
    and w2 holds the output unit's H + 1 weights. Every bias comes first.
    There may be a single break, a break at 0, or one with the same level on both sides.
    """
    # A unit turns on at each break, and adds the jump that the function makes there.
    W1 = np.column_stack([-breaks, np.ones(len(breaks))])
    return W1, np.concatenate([levels[:1], np.diff(levels)])


def network_output(W1: Matrix, w2: Vector, X: Matrix, hidden: str, output: str) -> Vector:
    """The output of a network with one hidden layer, for each row of the n x d matrix X.

    W1 is H x (d + 1), with a row for each hidden unit, and w2 holds the output unit's H + 1
    weights. Every bias comes first. hidden and output name the kind of unit in each layer:
    "linear", "threshold" (1 at zero and above, else 0) or "logistic". Any of n, d and H may be 1.
    """
    activations = UNITS[hidden](with_bias(X) @ W1.T)
    return UNITS[output](with_bias(activations) @ w2)


def collapse_linear(W1: Matrix, w2: Vector) -> Vector:
    """The d + 1 weights of the single unit that equals a network with linear hidden units.

    W1 is H x (d + 1), with a row for each hidden unit, and w2 holds the output unit's H + 1
    weights. The single unit is of the same kind as the output unit. Every bias comes first.
    d and H may be 1.
    """
    w = w2[1:] @ W1
    w[0] += w2[0]
    return w


def cross_entropy(t: Vector, y: Vector) -> float:
    """The cross-entropy error: minus the natural log of the likelihood of all the labels t.

    t holds labels, 0 or 1, and y the network's probability of label 1 for each example,
    strictly between 0 and 1. The labels may all be the same. There may be thousands of examples,
    and among so many, y may come within 5e-5 of 0 or 1.
    """
    return float(-t @ np.log(y) - (1 - t) @ np.log(1 - y))


def noisy_cross_entropy(t: Vector, y: Vector, eps: float) -> float:
    """Minus the natural log of the likelihood of labels t that may have been recorded wrongly.

    y holds the network's probability that each true label is 1, strictly between 0 and 1. Each
    true label was flipped with probability eps, from 0 to 1, to give the 0 or 1 in t.
    The labels in t may all be the same.
    """
    # A 1 is recorded for a true 1 that was kept, or for a true 0 that was flipped.
    return cross_entropy(t, y * (1 - eps) + (1 - y) * eps)


# 4. Logistic regression and Naive Bayes


def logistic_irls(X: Matrix, y: Vector) -> Vector:
    """The d + 1 maximum-likelihood weights of logistic regression, bias first, found by IRLS.

    X is n x d, with no column for the bias, and y holds n labels, 0 or 1. The model's
    probability of label 1 is the logistic function of the bias plus the weighted features.
    The classes overlap, so the maximum exists. Start from zero, use no penalty, and go on
    until every weight is right to 1e-4. d may be 1, and any or all of the weights may be 0.
    """
    A = with_bias(X)
    w = np.zeros(A.shape[1])
    for _ in range(50):  # Newton's method needs about ten
        p = expit(A @ w)
        # Newton's step: the curvature is A' S A, where the diagonal S holds p (1 - p).
        step = np.linalg.solve(A.T * (p * (1 - p)) @ A, A.T @ (y - p))
        w += step
    return w


def logistic_gradient_ascent(X: Matrix, y: Vector, step: float, iterations: int) -> Vector:
    """The d + 1 weights of logistic regression, bias first, after some gradient ascent.

    X, y and the model are as in logistic_irls. Start from zero and make exactly `iterations`
    updates, which may be none. Each moves the weights by `step` times the gradient of the log
    likelihood of the whole sample: a sum over the examples, not a mean. d may be 1. The classes
    need not overlap here, and the labels may all be the same.
    """
    A = with_bias(X)
    w = np.zeros(A.shape[1])
    for _ in range(iterations):
        w += step * A.T @ (y - expit(A @ w))
    return w


def logistic_predict(w: Vector, X: Matrix) -> Labels:
    """The more probable label, 0 or 1, for each row of the n x d matrix X.

    w holds the d + 1 weights, bias first, of the model in logistic_irls. Where both labels are
    equally probable, either will do. n and d may be 1, and any of the weights may be 0.
    """
    return (with_bias(X) @ w > 0).astype(np.int64)


def gnb_log_odds(XTrain: Matrix, yTrain: Vector, XTest: Matrix, shared_variance: bool) -> Vector:
    """log P(1 | x) - log P(0 | x) under Gaussian Naive Bayes, for each row x of XTest."""
    classes = [XTrain[yTrain == label] for label in (0, 1)]
    pooled = sum(len(rows) * rows.var(axis=0) for rows in classes) / len(XTrain)

    def log_joint(rows: Matrix) -> Vector:
        """log P(x, class), but for the constants that both classes share."""
        variance = pooled if shared_variance else rows.var(axis=0)
        terms = np.log(variance) + (XTest - rows.mean(axis=0)) ** 2 / variance
        return np.asarray(np.log(len(rows)) - terms.sum(axis=1) / 2)

    return log_joint(classes[1]) - log_joint(classes[0])


def gnb_classify(XTrain: Matrix, yTrain: Vector, XTest: Matrix, shared_variance: bool) -> Labels:
    """A label, 0 or 1, for each row of XTest, by Gaussian Naive Bayes.

    XTrain is n x d, yTrain holds its n labels, and XTest is m x d. Estimate the priors, means
    and variances by maximum likelihood. Each feature has a mean and a variance for each class;
    if shared_variance is true, it has two means and one variance, which both classes share.
    Within each class, every feature has a variance of at least 0.1. There may be hundreds of
    features, and d and m may be 1. Where both labels are equally probable, either will do.
    """
    return (gnb_log_odds(XTrain, yTrain, XTest, shared_variance) > 0).astype(np.int64)


def nb_to_logistic(prior: float, theta: Matrix) -> Vector:
    """The d + 1 weights, bias first, that put Naive Bayes on binary features in logistic form.

    prior is the probability of class 1. theta is 2 x d: the probability that each feature is 1,
    given class 0 (first row) and given class 1 (second row). All are strictly between 0 and 1,
    and may come within 1e-8 of either. There may be one feature, or thousands. Mind the sign,
    which is not that of logistic_irls: the probability of class 1 given x must be
    1 / (1 + exp(bias + weighted sum of x)).
    """
    # The exponent is the log odds of class 0. Each feature adds one of these two terms to it.
    if_present = np.log(theta[0] / theta[1])
    if_absent = np.log((1 - theta[0]) / (1 - theta[1]))
    bias = np.log((1 - prior) / prior) + if_absent.sum()
    return np.concatenate([[bias], if_present - if_absent])
