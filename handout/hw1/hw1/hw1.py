"""Your answers to hw1. Keep each name, and the order of the arguments."""

import numpy as np


def entropy(counts):
    """The entropy, in bits, of the class of an example drawn at random.

    counts holds the number of examples in each class. There may be any number of classes,
    even just one, and some of them may be empty.
    """
    raise NotImplementedError


def joint_entropy(table):
    """The entropy, in bits, of an attribute and the class together.

    table holds counts: a row for each value of the attribute, a column for each class.
    Cells, rows and columns may be empty.
    """
    raise NotImplementedError


def conditional_entropy(table):
    """The entropy, in bits, of the class given the attribute.

    table holds counts: a row for each value of the attribute, a column for each class.
    Cells, rows and columns may be empty. There may be a single row or column.
    """
    raise NotImplementedError


def information_gain(table):
    """The information, in bits, that an attribute gives about the class.

    table holds counts: a row for each value of the attribute, a column for each class.
    Cells, rows and columns may be empty. There may be a single row or column.
    """
    raise NotImplementedError


def candidate_thresholds(values):
    """The thresholds worth trying on a continuous attribute, as an ascending vector.

    Give one for each way to split the examples into a lower and an upper group, neither of them
    empty, and put it in the centre of the range of thresholds that make that split.
    values is in no order and may hold repeats. At least two of its entries differ.
    """
    raise NotImplementedError


def best_threshold(values, y):
    """The best split of a continuous attribute, as two numbers: threshold, gain.

    The threshold is the candidate whose split tells most about the labels y (0 or 1, one for
    each entry of values), and the gain is that information, in bits. Any of several equally
    good candidates will do. At least two of the values differ, so there may be a single
    candidate. The labels may all be the same.
    """
    raise NotImplementedError


def tree_classify(XTrain, yTrain, XTest):
    """A label, 0 or 1, for each row of XTest, from a fully grown ID3 tree.

    XTrain is n x d, yTrain holds its n labels, and XTest is m x d. Every column is categorical:
    its whole numbers are only names, and a split on it has a branch for each value.
    A node is a leaf only when its examples share one label or agree on every attribute; a gain
    of zero is no reason to stop. A leaf gives its majority label. So does any other node, to a
    row whose value none of that node's examples has. Break ties as you like.
    The root itself may be a leaf, and any of n, d and m may be 1.
    """
    raise NotImplementedError


def fit_line(x, y):
    """The line y = a x + b with the least squared error, as two numbers: a, b.

    x and y are vectors of one length, and at least two entries of x differ. Those of y may all
    be the same. The data may be as small as 1e-5.
    """
    raise NotImplementedError


def gaussian_log_likelihood(x, y, a, b, sigma):
    """The natural log of the likelihood of the whole sample y, given x.

    Each entry of y is a x + b plus independent Gaussian noise with mean 0 and standard
    deviation sigma. The sample may have thousands of points. The data and sigma may be as small
    as 1e-4.
    """
    raise NotImplementedError


def least_squares(X, y):
    """The d weights beta for which X beta predicts y with the least squared error.

    X is n x d, with independent columns. Use it as it is: add no column for a bias.
    n and d may be 1, y may be zero, and the data may be as small as 1e-5.
    """
    raise NotImplementedError


def ridge(X, y, lam):
    """The d weights beta that minimise the sum of squared errors plus a ridge penalty.

    The predictions are X beta, where X is n x d and no column is added. The penalty is lam times
    the sum of the squares of all the weights. lam is at least 0, and where it is above 0 the
    columns of X need not be independent. n and d may be 1, and y or a column may be zero.
    The data may be as small as 1e-5, with lam to match.
    """
    raise NotImplementedError


def lasso_orthonormal(X, y, lam):
    """The d weights beta that minimise the sum of squared errors plus a lasso penalty.

    The predictions are X beta, where X is n x d with orthonormal columns. The penalty is lam
    times the sum of the absolute values of the weights, and lam is at least 0. n and d may be 1.
    y may be zero, or as small as 1e-5.
    """
    raise NotImplementedError


def step_network(breaks, levels):
    """The weights of a network that computes a step function of one input, as W1, w2.

    breaks is strictly ascending and not empty, and levels has one entry more. The function has
    the first level below the first break, and takes the next level at each break, the break
    itself included. The hidden units are threshold units (1 at zero and above, else 0), and the
    output unit is linear. For any number H of hidden units, W1 is H x 2, with a row for each,
    and w2 holds the output unit's H + 1 weights. Every bias comes first.
    There may be a single break, a break at 0, or one with the same level on both sides.
    """
    raise NotImplementedError


def network_output(W1, w2, X, hidden, output):
    """The output of a network with one hidden layer, for each row of the n x d matrix X.

    W1 is H x (d + 1), with a row for each hidden unit, and w2 holds the output unit's H + 1
    weights. Every bias comes first. hidden and output name the kind of unit in each layer:
    "linear", "threshold" (1 at zero and above, else 0) or "logistic". Any of n, d and H may be 1.
    """
    raise NotImplementedError


def collapse_linear(W1, w2):
    """The d + 1 weights of the single unit that equals a network with linear hidden units.

    W1 is H x (d + 1), with a row for each hidden unit, and w2 holds the output unit's H + 1
    weights. The single unit is of the same kind as the output unit. Every bias comes first.
    d and H may be 1.
    """
    raise NotImplementedError


def cross_entropy(t, y):
    """The cross-entropy error: minus the natural log of the likelihood of all the labels t.

    t holds labels, 0 or 1, and y the network's probability of label 1 for each example,
    strictly between 0 and 1. The labels may all be the same. There may be thousands of examples,
    and among so many, y may come within 5e-5 of 0 or 1.
    """
    raise NotImplementedError


def noisy_cross_entropy(t, y, eps):
    """Minus the natural log of the likelihood of labels t that may have been recorded wrongly.

    y holds the network's probability that each true label is 1, strictly between 0 and 1. Each
    true label was flipped with probability eps, from 0 to 1, to give the 0 or 1 in t.
    The labels in t may all be the same.
    """
    raise NotImplementedError


def logistic_irls(X, y):
    """The d + 1 maximum-likelihood weights of logistic regression, bias first, found by IRLS.

    X is n x d, with no column for the bias, and y holds n labels, 0 or 1. The model's
    probability of label 1 is the logistic function of the bias plus the weighted features.
    The classes overlap, so the maximum exists. Start from zero, use no penalty, and go on
    until every weight is right to 1e-4. d may be 1, and any or all of the weights may be 0.
    """
    raise NotImplementedError


def logistic_gradient_ascent(X, y, step, iterations):
    """The d + 1 weights of logistic regression, bias first, after some gradient ascent.

    X, y and the model are as in logistic_irls. Start from zero and make exactly `iterations`
    updates, which may be none. Each moves the weights by `step` times the gradient of the log
    likelihood of the whole sample: a sum over the examples, not a mean. d may be 1. The classes
    need not overlap here, and the labels may all be the same.
    """
    raise NotImplementedError


def logistic_predict(w, X):
    """The more probable label, 0 or 1, for each row of the n x d matrix X.

    w holds the d + 1 weights, bias first, of the model in logistic_irls. Where both labels are
    equally probable, either will do. n and d may be 1, and any of the weights may be 0.
    """
    raise NotImplementedError


def gnb_classify(XTrain, yTrain, XTest, shared_variance):
    """A label, 0 or 1, for each row of XTest, by Gaussian Naive Bayes.

    XTrain is n x d, yTrain holds its n labels, and XTest is m x d. Estimate the priors, means
    and variances by maximum likelihood. Each feature has a mean and a variance for each class;
    if shared_variance is true, it has two means and one variance, which both classes share.
    Within each class, every feature has a variance of at least 0.1. There may be hundreds of
    features, and d and m may be 1. Where both labels are equally probable, either will do.
    """
    raise NotImplementedError


def nb_to_logistic(prior, theta):
    """The d + 1 weights, bias first, that put Naive Bayes on binary features in logistic form.

    prior is the probability of class 1. theta is 2 x d: the probability that each feature is 1,
    given class 0 (first row) and given class 1 (second row). All are strictly between 0 and 1,
    and may come within 1e-8 of either. There may be one feature, or thousands. Mind the sign,
    which is not that of logistic_irls: the probability of class 1 given x must be
    1 / (1 + exp(bias + weighted sum of x)).
    """
    raise NotImplementedError
