"""Homework 2: probability, maximum likelihood and Naive Bayes."""

import numpy as np
from scipy.special import gammaln

ALPHA, BETA = 1.001, 1.9  # the Beta prior on each word's probability
ROUNDING = 1e-9  # probabilities this close are equal


# Problem 1: independence and Bayes' theorem


def bayes_posterior(p_a: float, p_b_given_a: float, p_b_given_not_a: float) -> float:
    """Return P(A | B), from P(A), P(B | A) and P(B | not A).

    All three are strictly between 0 and 1, and may be as small as 1e-14.
    """
    p_a_and_b = p_b_given_a * p_a
    p_b = p_a_and_b + p_b_given_not_a * (1 - p_a)
    return p_a_and_b / p_b


def is_independent(P: np.ndarray) -> bool:
    """Return true if A and B are independent, and false if not.

    P is their joint distribution, with a row for each value of A and a column for each value
    of B. Either may have more than two values. Allow for rounding: a table is either
    independent but for rounding error, or misses by at least 0.001 in some entry.
    """
    p_a, p_b = P.sum(axis=1), P.sum(axis=0)
    return bool(np.abs(P - np.outer(p_a, p_b)).max() < ROUNDING)


def is_conditionally_independent(P: np.ndarray) -> bool:
    """Return true if A and B are independent given C, and false if not.

    P is the joint distribution of all three: its first index is the value of A, its second
    that of B and its third that of C. Any may have more than two values. Allow for rounding
    as in is_independent.
    """
    given_c = P / P.sum(axis=(0, 1))
    return all(is_independent(given_c[:, :, c]) for c in range(P.shape[2]))


def conditional_expectation(P: np.ndarray, a: int) -> float:
    """Return the expected value of B, given that A = a.

    P is their joint distribution, with a row for each value of A and a column for each value
    of B. Values count from 0: the first row is A = 0, and the columns are B = 0, 1, 2, ...
    Entries may be 0, and P(A = a) may be as small as 1e-14.
    """
    given_a = P[a] / P[a].sum()
    return float(np.arange(len(given_a)) @ given_a)


# Problem 2: maximum likelihood


def bernoulli_log_likelihood(x: np.ndarray, theta: float) -> float:
    """Return the natural log of the likelihood of theta, for the Bernoulli sample x.

    x is a vector of zeros and ones, which may run to thousands and may all be the same.
    theta is the probability of a one, from 1e-6 to 1 - 1e-6.
    """
    return float(np.sum(x * np.log(theta) + (1 - x) * np.log1p(-theta)))


def bernoulli_mle(x: np.ndarray) -> float:
    """Return the maximum-likelihood estimate of theta, the probability of a one.

    x is a Bernoulli sample: a vector of zeros and ones, which may all be the same.
    """
    return float(np.mean(x))


def binomial_log_likelihood(k: np.ndarray, n: int, theta: float) -> float:
    """Return the natural log of the likelihood of theta, for the binomial sample k.

    k is a vector of m counts, each the number of successes in n trials, from 0 to n. Both m and
    n may run to thousands, and n may be 1. theta is the probability of a success, from 1e-6 to
    1 - 1e-6. Drop no term, even one that does not depend on theta.
    """
    log_choose = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)  # gammaln(n + 1) = log n!
    return float(np.sum(log_choose + k * np.log(theta) + (n - k) * np.log1p(-theta)))


def binomial_mle(k: np.ndarray, n: int) -> float:
    """Return the maximum-likelihood estimate of theta, the probability of a success.

    k is a vector of m counts, each the number of successes in n trials, from 0 to n.
    """
    return float(np.mean(k) / n)


# Problem 3: Naive Bayes


def parameter_counts(V: int) -> tuple[int, int]:
    """Return two numbers, naive and full: the free parameters of P(X | Y = y) for one class y.

    X holds V binary features, and V is at most 50. naive is the count with the Naive Bayes
    assumption, and full is the count without it.
    """
    # The probabilities of the 2^V possible documents sum to 1, which fixes the last of them.
    return V, 2**V - 1


def logProd(x: np.ndarray) -> float:
    """Return the log of a product, given the vector x of the logs of its factors."""
    return float(np.sum(x))


def NB_XGivenY(XTrain: np.ndarray, yTrain: np.ndarray) -> np.ndarray:
    """Return D, the 2 x V matrix of estimates of P(word is present | class).

    XTrain is n x V, with a 1 where a document (row) holds a word (column) and 0 elsewhere.
    yTrain is the vector of the n labels, 1 or 2; both occur. The first row of D is class 1.
    Each entry is the MAP estimate under a Beta(1.001, 1.9) prior. A class may have a single
    document, and V may be 1.
    """
    in_class = np.array([yTrain == 1, yTrain == 2], dtype=float)
    present = in_class @ XTrain
    documents = in_class.sum(axis=1, keepdims=True)
    # The posterior is Beta(present + ALPHA, documents - present + BETA). This is its mode.
    D: np.ndarray = (present + ALPHA - 1) / (documents + ALPHA + BETA - 2)
    return D


def NB_YPrior(yTrain: np.ndarray) -> float:
    """Return p, the maximum-likelihood estimate of P(Y = 1).

    yTrain is a vector of labels, 1 or 2; both occur.
    """
    return float(np.mean(yTrain == 1))


def log_joint(D: np.ndarray, p: float, X: np.ndarray) -> np.ndarray:
    """Return log P(x, Y = y), with a row for each document x and a column for each class y."""
    log_likelihood = X @ np.log(D).T + (1 - X) @ np.log1p(-D).T
    return np.asarray(log_likelihood + np.log([p, 1 - p]))


def NB_Classify(D: np.ndarray, p: float, X: np.ndarray) -> np.ndarray:
    """Return yHat, the vector of the most probable label, 1 or 2, for each row of X.

    D is 2 x V, as from NB_XGivenY, and p is P(Y = 1); all are strictly between 0 and 1.
    X is m x V, of zeros and ones, and V may run to thousands. In a tie either label is right.
    m and V may be 1, a document may hold no word, and an entry of D may be as small as 1e-12.
    """
    yHat: np.ndarray = log_joint(D, p, X).argmax(axis=1) + 1
    return yHat


def ClassificationError(yHat: np.ndarray, yTruth: np.ndarray) -> float:
    """Return the share of places in which two vectors of labels, of equal length, differ."""
    return float(np.mean(np.ravel(yHat) != np.ravel(yTruth)))


def train_test_error(
    XTrain: np.ndarray, yTrain: np.ndarray, XTest: np.ndarray, yTest: np.ndarray
) -> tuple[float, float]:
    """Return two numbers, train and test: the errors of Naive Bayes on the two sets.

    The classifier learns from XTrain (n x V) and yTrain alone. XTest and yTest are laid out
    like them, with their own number of rows, and perhaps only one class. An error is a share,
    from 0 to 1.
    """
    D, p = NB_XGivenY(XTrain, yTrain), NB_YPrior(yTrain)
    train = ClassificationError(NB_Classify(D, p, XTrain), yTrain)
    test = ClassificationError(NB_Classify(D, p, XTest), yTest)
    return train, test


def learning_curve(
    XTrain: np.ndarray, yTrain: np.ndarray, XTest: np.ndarray, yTest: np.ndarray, sizes: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """Return two vectors, train and test, each with an error for every m in sizes.

    For each m the classifier learns from the first m training documents, which hold both
    classes. Its training error is on those m, and its test error on the whole test set.
    sizes may have a single entry.
    """
    errors = [train_test_error(XTrain[:m], yTrain[:m], XTest, yTest) for m in sizes]
    train, test = np.transpose(errors)
    return train, test


def highest(scores: np.ndarray, vocabulary: list[str], k: int) -> list[str]:
    """Return the k words with the highest scores, best first."""
    return [vocabulary[w] for w in np.argsort(-scores, kind="stable")[:k]]


def top_words(D: np.ndarray, vocabulary: list[str], y: int, k: int) -> list[str]:
    """Return the k words most likely to be in a document of class y (1 or 2), best first.

    D is 2 x V, as from NB_XGivenY, and vocabulary holds the V words in the order of its
    columns. k is from 1 to V, and V may be 1. Words that tie may come in any order.
    """
    return highest(D[y - 1], vocabulary, k)


def top_words_by_ratio(D: np.ndarray, vocabulary: list[str], y: int, k: int) -> list[str]:
    """Return the k words that most favour class y (1 or 2), best first.

    Rank a word by how many times as likely it is to be in a document of class y as in one of
    the other class. The arguments are those of top_words, and ties may come in any order.
    An entry of D may be as small as 1e-12.
    """
    own, other = D[y - 1], D[2 - y]
    return highest(own / other, vocabulary, k)
