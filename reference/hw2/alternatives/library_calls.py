"""A right solution that leans on SciPy and linear algebra, and returns columns.

It also reuses earlier functions in ways that building_blocks.py does not.
"""

import numpy as np
from scipy import special, stats


def bayes_posterior(p_a, p_b_given_a, p_b_given_not_a):
    return special.expit(special.logit(p_a) + np.log(p_b_given_a / p_b_given_not_a))


def is_independent(P):
    return np.linalg.matrix_rank(P, tol=1e-10) == 1


def is_conditionally_independent(P):
    expected = np.einsum("ac,bc,c->abc", P.sum(axis=1), P.sum(axis=0), 1 / P.sum(axis=(0, 1)))
    return special.rel_entr(P, expected).sum() < 1e-12  # the conditional mutual information


def conditional_expectation(P, a):
    return (1 - np.cumsum(P[a] / P[a].sum())).sum()  # the sum of the tail probabilities


def bernoulli_log_likelihood(x, theta):
    return x.sum() * special.logit(theta) + x.size * np.log1p(-theta)


def bernoulli_mle(x):
    return np.linalg.lstsq(np.ones((x.size, 1)), x)[0]


def binomial_log_likelihood(k, n, theta):
    return stats.binom.logpmf(k, n, theta).sum()


def binomial_mle(k, n):
    return bernoulli_mle(k) / n


def parameter_counts(V):
    return V, (1 << V) - 1


def NB_XGivenY(XTrain, yTrain):
    members = np.eye(2)[yTrain.astype(int) - 1].T
    alpha, beta = members @ XTrain + 1.001, members @ (1 - XTrain) + 1.9
    return (alpha - 1) / (alpha + beta - 2)


def NB_YPrior(yTrain):
    return 1 - bernoulli_mle(yTrain - 1)


def NB_Classify(D, p, X):
    weights = special.logit(D[0]) - special.logit(D[1])
    bias = special.logit(p) + np.sum(np.log1p(-D[0]) - np.log1p(-D[1]))
    return np.where(X @ weights[:, None] + bias > 0, 1.0, 2.0)


def train_test_error(XTrain, yTrain, XTest, yTest):
    D, p = NB_XGivenY(XTrain, yTrain), NB_YPrior(yTrain)
    yHat = np.ravel(NB_Classify(D, p, np.vstack([XTrain, XTest])))
    train, test = np.split(yHat != np.append(yTrain, yTest), [len(yTrain)])
    return train.mean(), test.mean()


def learning_curve(XTrain, yTrain, XTest, yTest, sizes):
    table = np.array([train_test_error(XTrain[:m], yTrain[:m], XTest, yTest) for m in sizes])
    return table[:, :1], table[:, 1:]


def top_words(D, vocabulary, y, k):
    return np.array(vocabulary)[np.argsort(D[y - 1])[::-1][:k]]


def top_words_by_ratio(D, vocabulary, y, k):
    return top_words(D / D.sum(axis=0), vocabulary, y, k)
