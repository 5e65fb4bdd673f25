"""Known mistakes in NB_Classify."""

import numpy as np
import solution

from grader import mistake


def winner(scores):
    return scores.argmax(axis=1) + 1


def with_ties_to_2(classify):
    """The same classifier with the other tie-break: swap the classes, then swap the labels back."""
    return lambda D, p, X: 3 - classify(D[::-1], 1 - p, X)


def chances(D, X):
    """The probability of what each word does, indexed by [document, class, word]."""
    return np.where(X[:, None] == 1, D, 1 - D)


def log_likelihood(D, X):
    return np.log(chances(D, X)).sum(axis=2)


def prior(p):
    return np.array([p, 1 - p])


@mistake("NB_Classify", keeps=0.5)
def prior_left_out(D, p, X):
    """The prior has no effect on these labels, as if it were left out or both classes had the
    same."""
    return winner(log_likelihood(D, X))


@mistake("NB_Classify", keeps=0.75)
def priors_swapped(D, p, X):
    """These are the labels that you get if each class has the other's prior. p is the probability
    of class 1."""
    return solution.NB_Classify(D, 1 - p, X)


@mistake("NB_Classify", keeps=0.5)
def prior_not_logged(D, p, X):
    """These are the labels that you get if the prior is added as a probability to a score in log
    space."""
    return winner(log_likelihood(D, X) + prior(p))


@mistake("NB_Classify", keeps=0.5)
def prior_multiplies_the_logs(D, p, X):
    """These are the labels that you get if the prior multiplies the log likelihood. What does a
    product become in log space?"""
    return winner(log_likelihood(D, X) * prior(p))


@prior_multiplies_the_logs.variant
def _(D, p, X):
    return winner(log_likelihood(D, X) * np.log(prior(p)))


@mistake("NB_Classify", keeps=0.5)
def prior_for_every_word(D, p, X):
    """These are the labels that you get if the prior counts once for every word. It belongs in a
    document's score once."""
    return winner(log_likelihood(D, X) + X.shape[1] * np.log(prior(p)))


@mistake("NB_Classify", keeps=0.75)
def bases_mixed(D, p, X):
    """The prior counts for too much or too little in these labels, as when it and the likelihood
    are logs to different bases."""
    return winner(log_likelihood(D, X) + np.log10(prior(p)))


@bases_mixed.variant
def _(D, p, X):
    return winner(log_likelihood(D, X) / np.log(10) + np.log(prior(p)))


@bases_mixed.variant
def _(D, p, X):
    return winner(log_likelihood(D, X) + np.log2(prior(p)))


@bases_mixed.variant
def _(D, p, X):
    return winner(log_likelihood(D, X) / np.log(2) + np.log(prior(p)))


@mistake("NB_Classify", keeps=0.5)
def absent_words_left_out(D, p, X):
    """These are the labels that you get if only the words in a document count. A word's absence is
    evidence too."""
    return winner(X @ np.log(D).T + np.log(prior(p)))


@mistake("NB_Classify")
def absent_words_and_prior_left_out(D, p, X):
    """These are the labels that you get without two things: the prior, and the words that a
    document lacks."""
    return winner(X @ np.log(D).T)


@mistake("NB_Classify", keeps=0.75)
def present_and_absent_swapped(D, p, X):
    """These are the labels that you get if present and absent words change places. D is the
    probability that a word is present."""
    return solution.NB_Classify(D, p, 1 - X)


@mistake("NB_Classify", keeps=0.75)
def complement_outside_the_log(D, p, X):
    """These are the labels that you get if an absent word's complement is taken after the log. It
    belongs before."""
    return winner(X @ np.log(D).T + (1 - X) @ (1 - np.log(D)).T + np.log(prior(p)))


@mistake("NB_Classify", keeps=0.75)
def product_underflows(D, p, X):
    """With a long vocabulary, these are the labels that you get if the product of probabilities
    underflows to 0 for both classes. Compare them in log space."""
    return winner(chances(D, X).prod(axis=2) * prior(p))


@mistake("NB_Classify", keeps=0.5)
def probabilities_summed(D, p, X):
    """These are the labels that the sum of the words' probabilities gives. logProd takes logs, and
    the log of a sum is not the sum of the logs."""
    return winner(chances(D, X).sum(axis=2) * prior(p))


@probabilities_summed.variant
def _(D, p, X):
    return winner(chances(D, X).sum(axis=2) + prior(p))


@probabilities_summed.variant
def _(D, p, X):
    return winner(chances(D, X).sum(axis=2) + np.log(prior(p)))


@mistake("NB_Classify", keeps=0.75)
def probabilities_padded(D, p, X):
    """Rare words count for too little, as when D is clipped or a small constant is added inside the
    log. Its entries are never 0 or 1, so no guard is needed."""
    return winner(np.log(chances(D, X) + 1e-10).sum(axis=2) + np.log(prior(p)))


@mistake("NB_Classify", keeps=0.75)
def labels_0_and_1(D, p, X):
    """These labels are 0 and 1, like positions in an array. The classes are 1 and 2."""
    return solution.NB_Classify(D, p, X) - 1


@labels_0_and_1.variant
def _(D, p, X):
    return solution.NB_Classify(D, p, X) == 1


@mistake("NB_Classify", keeps=0.75)
def less_probable_class(D, p, X):
    """Every document gets its less probable class, as if a comparison were the wrong way round."""
    return 3 - solution.NB_Classify(D, p, X)


@mistake("NB_Classify", keeps=0.75)
def scores_carry_over(D, p, X):
    """These are the labels that you get if each document's score includes those before it. Each row
    stands alone."""
    return winner(solution.log_joint(D, p, X).cumsum(axis=0))


@scores_carry_over.variant
def _(D, p, X):
    return winner(log_likelihood(D, X).cumsum(axis=0) + np.log(prior(p)))


@mistake("NB_Classify", keeps=0.75)
def word_skipped(D, p, X):
    """These are the labels that you get without the first word, or without the last."""
    return solution.NB_Classify(D[:, :-1], p, X[:, :-1])


@word_skipped.variant
def _(D, p, X):
    return solution.NB_Classify(D[:, 1:], p, X[:, 1:])


# These mistakes make ties where a right classifier has none.
for tying in (
    absent_words_left_out,
    absent_words_and_prior_left_out,
    product_underflows,
    probabilities_summed,
    word_skipped,
):
    for variant in list(tying.variants):
        tying.variant(with_ties_to_2(variant))
