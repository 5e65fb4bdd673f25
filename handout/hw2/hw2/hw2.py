"""Your answers to hw2. Keep each name, and the order of the arguments."""

import numpy as np


def bayes_posterior(p_a, p_b_given_a, p_b_given_not_a):
    """Return P(A | B), from P(A), P(B | A) and P(B | not A).

    All three are strictly between 0 and 1, and may be as small as 1e-14.
    """
    raise NotImplementedError


def is_independent(P):
    """Return true if A and B are independent, and false if not.

    P is their joint distribution, with a row for each value of A and a column for each value
    of B. Either may have more than two values. Allow for rounding: a table is either
    independent but for rounding error, or misses by at least 0.001 in some entry.
    """
    raise NotImplementedError


def is_conditionally_independent(P):
    """Return true if A and B are independent given C, and false if not.

    P is the joint distribution of all three: its first index is the value of A, its second
    that of B and its third that of C. Any may have more than two values. Allow for rounding
    as in is_independent.
    """
    raise NotImplementedError


def conditional_expectation(P, a):
    """Return the expected value of B, given that A = a.

    P is their joint distribution, with a row for each value of A and a column for each value
    of B. Values count from 0: the first row is A = 0, and the columns are B = 0, 1, 2, ...
    Entries may be 0, and P(A = a) may be as small as 1e-14.
    """
    raise NotImplementedError


def bernoulli_log_likelihood(x, theta):
    """Return the natural log of the likelihood of theta, for the Bernoulli sample x.

    x is a vector of zeros and ones, which may run to thousands and may all be the same.
    theta is the probability of a one, from 1e-6 to 1 - 1e-6.
    """
    raise NotImplementedError


def bernoulli_mle(x):
    """Return the maximum-likelihood estimate of theta, the probability of a one.

    x is a Bernoulli sample: a vector of zeros and ones, which may all be the same.
    """
    raise NotImplementedError


def binomial_log_likelihood(k, n, theta):
    """Return the natural log of the likelihood of theta, for the binomial sample k.

    k is a vector of m counts, each the number of successes in n trials, from 0 to n. Both m and
    n may run to thousands, and n may be 1. theta is the probability of a success, from 1e-6 to
    1 - 1e-6. Drop no term, even one that does not depend on theta.
    """
    raise NotImplementedError


def binomial_mle(k, n):
    """Return the maximum-likelihood estimate of theta, the probability of a success.

    k is a vector of m counts, each the number of successes in n trials, from 0 to n.
    """
    raise NotImplementedError


def parameter_counts(V):
    """Return two numbers, naive and full: the free parameters of P(X | Y = y) for one class y.

    X holds V binary features, and V is at most 50. naive is the count with the Naive Bayes
    assumption, and full is the count without it.
    """
    raise NotImplementedError


# Provided: call it, or write your own.
def logProd(x):
    """Return the log of a product, given the vector x of the logs of its factors."""
    return float(np.sum(x))


def NB_XGivenY(XTrain, yTrain):
    """Return D, the 2 x V matrix of estimates of P(word is present | class).

    XTrain is n x V, with a 1 where a document (row) holds a word (column) and 0 elsewhere.
    yTrain is the vector of the n labels, 1 or 2; both occur. The first row of D is class 1.
    Each entry is the MAP estimate under a Beta(1.001, 1.9) prior. A class may have a single
    document, and V may be 1.
    """
    raise NotImplementedError


def NB_YPrior(yTrain):
    """Return p, the maximum-likelihood estimate of P(Y = 1).

    yTrain is a vector of labels, 1 or 2; both occur.
    """
    raise NotImplementedError


def NB_Classify(D, p, X):
    """Return yHat, the vector of the most probable label, 1 or 2, for each row of X.

    D is 2 x V, as from NB_XGivenY, and p is P(Y = 1); all are strictly between 0 and 1.
    X is m x V, of zeros and ones, and V may run to thousands. In a tie either label is right.
    m and V may be 1, a document may hold no word, and an entry of D may be as small as 1e-12.
    """
    raise NotImplementedError


# Provided: call it, or write your own.
def ClassificationError(yHat, yTruth):
    """Return the share of places in which two vectors of labels, of equal length, differ."""
    return float(np.mean(np.ravel(yHat) != np.ravel(yTruth)))


def train_test_error(XTrain, yTrain, XTest, yTest):
    """Return two numbers, train and test: the errors of Naive Bayes on the two sets.

    The classifier learns from XTrain (n x V) and yTrain alone. XTest and yTest are laid out
    like them, with their own number of rows, and perhaps only one class. An error is a share,
    from 0 to 1.
    """
    raise NotImplementedError


def learning_curve(XTrain, yTrain, XTest, yTest, sizes):
    """Return two vectors, train and test, each with an error for every m in sizes.

    For each m the classifier learns from the first m training documents, which hold both
    classes. Its training error is on those m, and its test error on the whole test set.
    sizes may have a single entry.
    """
    raise NotImplementedError


def top_words(D, vocabulary, y, k):
    """Return the k words most likely to be in a document of class y (1 or 2), best first.

    D is 2 x V, as from NB_XGivenY, and vocabulary holds the V words in the order of its
    columns. k is from 1 to V, and V may be 1. Words that tie may come in any order.
    """
    raise NotImplementedError


def top_words_by_ratio(D, vocabulary, y, k):
    """Return the k words that most favour class y (1 or 2), best first.

    Rank a word by how many times as likely it is to be in a document of class y as in one of
    the other class. The arguments are those of top_words, and ties may come in any order.
    An entry of D may be as small as 1e-12.
    """
    raise NotImplementedError
