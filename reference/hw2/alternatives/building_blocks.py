"""A right solution that builds on its earlier functions wherever it can.

Each such call earns follow-through credit for students who make the same one.
"""

import math

import numpy as np


def bayes_posterior(p_a, p_b_given_a, p_b_given_not_a):
    joint = np.array([p_a, 1 - p_a]) * [p_b_given_a, p_b_given_not_a]
    return joint[0] / joint.sum()


def is_independent(P):
    return np.allclose(P, P.sum(axis=1, keepdims=True) * P.sum(axis=0))


def is_conditionally_independent(P):
    return all(is_independent(layer / layer.sum()) for layer in np.moveaxis(P, 2, 0))


def conditional_expectation(P, a):
    return np.average(range(P.shape[1]), weights=P[a])


def bernoulli_log_likelihood(x, theta):
    return logProd(np.log(np.where(x == 1, theta, 1 - theta)))


def bernoulli_mle(x):
    return np.count_nonzero(x) / x.size


def trials(k, n):
    """A Bernoulli sample with these numbers of successes."""
    return (np.arange(n) < k[:, None]).ravel().astype(float)


def binomial_log_likelihood(k, n, theta):
    orders = sum(math.log(math.comb(n, int(successes))) for successes in k)
    return orders + bernoulli_log_likelihood(trials(k, n), theta)


def binomial_mle(k, n):
    return bernoulli_mle(trials(k, n))


def parameter_counts(V):
    return np.array([V, 2.0**V - 1])


def logProd(x):
    return math.fsum(x)


def NB_XGivenY(XTrain, yTrain):
    rows = []
    for label in (1, 2):
        documents = XTrain[yTrain == label]
        rows.append((documents.sum(axis=0) + 0.001) / (len(documents) + 0.901))
    return np.array(rows)


def NB_YPrior(yTrain):
    return bernoulli_mle((yTrain == 1).astype(float))


def NB_Classify(D, p, X):
    def score(x, theta, prior):
        return logProd(np.log(np.append(np.where(x == 1, theta, 1 - theta), prior)))

    return np.array([1 if score(x, D[0], p) >= score(x, D[1], 1 - p) else 2 for x in X])


def ClassificationError(yHat, yTruth):
    return np.count_nonzero(np.ravel(yHat) - np.ravel(yTruth)) / np.size(yTruth)


def train_test_error(XTrain, yTrain, XTest, yTest):
    model = NB_XGivenY(XTrain, yTrain), NB_YPrior(yTrain)
    return (
        ClassificationError(NB_Classify(*model, XTrain), yTrain),
        ClassificationError(NB_Classify(*model, XTest), yTest),
    )


def learning_curve(XTrain, yTrain, XTest, yTest, sizes):
    pairs = [train_test_error(XTrain[:m], yTrain[:m], XTest, yTest) for m in sizes]
    return tuple(zip(*pairs, strict=True))


def top_words(D, vocabulary, y, k):
    return [word for _, word in sorted(zip(-D[y - 1], vocabulary, strict=True))[:k]]


def top_words_by_ratio(D, vocabulary, y, k):
    return top_words(D / D[::-1], vocabulary, y, k)
