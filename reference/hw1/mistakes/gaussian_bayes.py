"""Known mistakes in Gaussian Naive Bayes. Most are one change to `classify`."""

import numpy as np
import solution

from grader import mistake


def log_density(squared_distance, variance):
    return -np.log(2 * np.pi * variance) / 2 - squared_distance / (2 * variance)


def log_joint(prior, log_densities):
    return np.log(prior) + log_densities.sum(axis=1)


def pooled(classes, ddof):
    squares = sum(len(rows) * rows.var(axis=0) for rows in classes)
    return squares / sum(len(rows) - ddof for rows in classes)


def classify(X, y, XTest, shared, tie=0, ddof=0, pool=pooled, density=log_density, join=log_joint):
    """A right classifier, until an option is changed."""
    classes = [X[y == label] for label in (0, 1)]
    scores = []
    for rows in classes:
        variance = pool(classes, ddof) if shared else rows.var(axis=0, ddof=ddof)
        scores.append(join(len(rows) / len(X), density((XTest - rows.mean(axis=0)) ** 2, variance)))
    return np.where(scores[0] == scores[1], tie, scores[1] > scores[0])


def bayes_mistake(*, keeps=0):
    """Like `mistake`, with a variant that gives ties to class 1."""

    def declare(wrong):
        known = mistake("gnb_classify", keeps=keeps)(wrong)
        known.variant(lambda *data: wrong(*data, tie=1))
        return known

    return declare


@bayes_mistake(keeps=0.5)
def variance_never_shared(X, y, XTest, shared, tie=0):
    """These are the labels that a variance for each class gives, even when shared_variance is
    true."""
    return classify(X, y, XTest, False, tie)


@bayes_mistake(keeps=0.5)
def variance_always_shared(X, y, XTest, shared, tie=0):
    """These are the labels that a shared variance gives, even when shared_variance is false."""
    return classify(X, y, XTest, True, tie)


@bayes_mistake(keeps=0.75)
def unbiased_variance(*data, tie=0):
    """These are the labels that the unbiased variances give. The question asks for the
    maximum-likelihood ones."""
    return classify(*data, tie, ddof=1)


@unbiased_variance.variant
def _(*data):
    def pool(classes, ddof):
        return sum(len(rows) * rows.var(axis=0, ddof=1) for rows in classes) / sum(
            map(len, classes)
        )

    return classify(*data, ddof=1, pool=pool)


@bayes_mistake(keeps=0.5)
def variance_of_all_rows(*data, tie=0):
    """These are the labels that you get if the shared variance is taken about the overall mean,
    which includes the gap between the classes."""
    return classify(*data, tie, pool=lambda classes, _: np.vstack(classes).var(axis=0))


@bayes_mistake(keeps=0.5)
def variances_averaged_equally(*data, tie=0):
    """These are the labels that you get if both classes weigh the same in the shared variance,
    however few rows one has."""
    return classify(*data, tie, pool=lambda classes, _: sum(c.var(axis=0) for c in classes) / 2)


@bayes_mistake(keeps=0.5)
def one_variance_for_all_features(*data, tie=0):
    """These are the labels that one variance for all the features gives. Only the classes share:
    each feature has its own."""
    return classify(*data, tie, pool=lambda classes, _: pooled(classes, 0).mean())


@bayes_mistake(keeps=0.75)
def deviation_as_the_variance(*data, tie=0):
    """These are the labels that you get with a standard deviation where the density has a
    variance."""
    return classify(*data, tie, density=lambda d2, variance: log_density(d2, np.sqrt(variance)))


@bayes_mistake(keeps=0.75)
def variance_as_the_deviation(*data, tie=0):
    """These are the labels that you get with a variance where the density has a standard
    deviation."""
    return classify(*data, tie, density=lambda d2, variance: log_density(d2, variance**2))


@bayes_mistake(keeps=0.5)
def density_not_normalised(*data, tie=0):
    """These are the labels that you get without the density's normalising constant. It cancels only
    if the variance is shared."""
    return classify(*data, tie, density=lambda d2, variance: -d2 / (2 * variance))


@bayes_mistake(keeps=0.75)
def exponent_doubled(*data, tie=0):
    """These are the labels that you get if the density's exponent is twice what it should be."""
    return classify(*data, tie, density=lambda d2, variance: log_density(2 * d2, variance))


@bayes_mistake(keeps=0.5)
def class_prior_left_out(*data, tie=0):
    """These are the labels that you get without the prior: a rare class wins as easily as a common
    one."""
    return classify(*data, tie, join=lambda prior, logs: logs.sum(axis=1))


@bayes_mistake(keeps=0.5)
def prior_added_to_logs(*data, tie=0):
    """These are the labels that you get if the prior itself is added to log densities. Are both on
    the same scale?"""
    return classify(*data, tie, join=lambda prior, logs: prior + logs.sum(axis=1))


@bayes_mistake(keeps=0.5)
def densities_added(*data, tie=0):
    """These are the labels that the sum of the features' densities gives. That is not how
    independent evidence combines."""
    return classify(*data, tie, join=lambda prior, logs: prior * np.exp(logs).sum(axis=1))


@bayes_mistake(keeps=0.75)
def densities_underflow(*data, tie=0):
    """With hundreds of features, these are the labels that you get if the product of the densities
    underflows to zero."""
    return classify(*data, tie, join=lambda prior, logs: prior * np.exp(logs).prod(axis=1))


@mistake("gnb_classify", keeps=0.75)
def less_probable_class(*data):
    """This gives the less probable class every time."""
    return 1 - solution.gnb_classify(*data)


@mistake("gnb_classify", keeps=0.75)
def labels_from_one(*data):
    """These labels are 1 and 2. They should be 0 and 1."""
    return 1 + solution.gnb_classify(*data)
