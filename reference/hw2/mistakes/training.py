"""Known mistakes in counting and estimating the parameters of Naive Bayes."""

import numpy as np
import solution

from grader import mistake


@mistake("parameter_counts", keeps=0.5)
def sum_to_one_forgotten(V):
    """The second count includes a probability that the others already determine."""
    return V, 2**V


@mistake("parameter_counts", keeps=0.5)
def both_classes_counted(V):
    """These counts cover both classes, or the prior too. The question is about one class."""
    return 2 * V, 2 * (2**V - 1)


@both_classes_counted.variant
def _(V):
    return 2 * V + 1, 2 * (2**V - 1) + 1


@mistake("parameter_counts")
def every_probability_counted(V):
    """This counts every probability in the tables. Count only those that can be chosen freely."""
    return 2 * V, 2**V


@mistake("parameter_counts", keeps=0.75)
def counts_swapped(V):
    """The two counts are in the wrong order. The one with the assumption comes first."""
    return 2**V - 1, V


@mistake("parameter_counts", keeps=0.75)
def caret_is_not_a_power(V):
    """The second count is what ^ gives in Python, where it is exclusive or. A power is written
    **."""
    return V, 2 ^ V - 1


@caret_is_not_a_power.variant
def _(V):
    return V, (2 ^ V) - 1


@mistake("logProd")
def logs_multiplied(x):
    """This is the product of the entries, but they are logs already."""
    return np.prod(x)


@mistake("logProd")
def log_taken_again(x):
    """This is what a log of the entries, or of their sum, gives. They are logs already."""
    return np.sum(np.log(x))


@log_taken_again.variant
def _(x):
    return np.log(np.sum(x))


@mistake("logProd")
def log_of_the_sum(x):
    """This is the log of the sum of the factors, not of their product."""
    return np.logaddexp.reduce(x)


@log_of_the_sum.variant
def _(x):
    return np.log(np.exp(x).sum())


@mistake("logProd")
def log_space_left(x):
    """A tiny product gives minus infinity, as when it is formed outside log space and
    underflows."""
    return np.log(np.prod(np.exp(x)))


def tallies(X, y):
    """For each class, the documents that hold each word, and all its documents."""
    in_class = np.array([y == 1, y == 2], dtype=float)
    return in_class @ X, in_class.sum(axis=1, keepdims=True)


def smoothed(X, y, above, below):
    present, documents = tallies(X, y)
    return (present + above) / (documents + below)


@mistake("NB_XGivenY", keeps=0.5)
def posterior_mean(X, y):
    """This looks like the posterior mean. The question asks for the MAP estimate, which is the
    mode of the Beta posterior."""
    return smoothed(X, y, 1.001, 2.901)


@mistake("NB_XGivenY", keeps=0.5)
def laplace_smoothing(X, y):
    """This is Laplace (add-one) smoothing. The question's prior is Beta(1.001, 1.9)."""
    return smoothed(X, y, 1, 2)


@mistake("NB_XGivenY", keeps=0.5)
def no_smoothing(X, y):
    """This is the maximum-likelihood estimate, which can be 0 or 1. The Beta prior has no
    effect."""
    return smoothed(X, y, 0, 0)


@mistake("NB_XGivenY", keeps=0.5)
def another_beta_prior(X, y):
    """This is the MAP estimate under another prior. The question's is Beta(1.001, 1.9)."""
    return smoothed(X, y, 1, 1)  # Beta(2, 1)


@another_beta_prior.variant
def _(X, y):
    return smoothed(X, y, 4, 10)  # Beta(5, 7)


@another_beta_prior.variant
def _(X, y):
    return smoothed(X, y, 0, 1)  # Beta(1, 2)


@another_beta_prior.variant
def _(X, y):
    return smoothed(X, y, 0.01, 0.91)  # Beta(1.01, 1.9)


@mistake("NB_XGivenY", keeps=0.75)
def alpha_and_beta_swapped(X, y):
    """These are the estimates if the prior's two parameters change places. It should make a word
    unlikely to appear."""
    return smoothed(X, y, 0.9, 0.901)


@mistake("NB_XGivenY", keeps=0.5)
def half_mode_half_mean(X, y):
    """These values equal a fraction with one side from the posterior's mode, and the other from its
    mean."""
    return smoothed(X, y, 0.001, 2.901)


@half_mode_half_mean.variant
def _(X, y):
    return smoothed(X, y, 1.001, 0.901)


@mistake("NB_XGivenY", keeps=0.75)
def prior_miscounted_in_the_denominator(X, y):
    """These values equal the right numerator over another denominator. Work out again what each of
    the prior's two parameters adds to it."""
    return smoothed(X, y, 0.001, 0.9)


for below in (0, 0.001, 0.002, 1.9, 1.901):
    prior_miscounted_in_the_denominator.variant(lambda X, y, b=below: smoothed(X, y, 0.001, b))


@mistake("NB_XGivenY", keeps=0.5)
def words_as_denominator(X, y):
    """These are shares of the class's words, as in a multinomial model. Here each feature says
    whether a document holds the word."""
    present, _ = tallies(X, y)
    return (present + 0.001) / (present.sum(axis=1, keepdims=True) + 0.901)


@mistake("NB_XGivenY", keeps=0.5)
def all_documents_as_denominator(X, y):
    """These are shares of the documents of both classes. Each row of D is conditional on one
    class."""
    return (tallies(X, y)[0] + 0.001) / (len(y) + 0.901)


@mistake("NB_XGivenY", keeps=0.5)
def class_given_word(X, y):
    """This estimates the class given the word. D holds the word given the class."""
    return (tallies(X, y)[0] + 0.001) / (X.sum(axis=0) + 0.901)


@mistake("NB_XGivenY", keeps=0.75)
def class_rows_swapped(X, y):
    """The rows of D are in the wrong order. The first is class 1."""
    return solution.NB_XGivenY(X, y)[::-1]


@mistake("NB_XGivenY", keeps=0.75)
def classes_taken_as_0_and_1(X, y):
    """These are the estimates for classes labelled 0 and 1. The labels are 1 and 2."""
    return solution.NB_XGivenY(X, y + 1)


@mistake("NB_XGivenY", keeps=0.75)
def estimates_transposed(X, y):
    """The result is D transposed. D has a row for each class, and a column for each word."""
    return solution.NB_XGivenY(X, y).T


@mistake("NB_XGivenY", keeps=0.75)
def probability_of_absence(X, y):
    """These are the probabilities that each word is absent. D holds those that it is present."""
    return 1 - solution.NB_XGivenY(X, y)


@mistake("NB_XGivenY", keeps=0.5)
def estimates_in_log_space(X, y):
    """These are logs. D holds the probabilities themselves."""
    return np.log(solution.NB_XGivenY(X, y))


def clipped_at(floor):
    return lambda X, y: np.clip(solution.NB_XGivenY(X, y), floor, 1 - floor)


@mistake("NB_XGivenY", keeps=0.75)
def estimates_clipped(X, y):
    """The smallest estimates are too large, as if clipped. The prior already keeps them above 0."""
    return clipped_at(1e-5)(X, y)


for floor in (1e-6, 1e-4, 1e-3, 1e-2):
    estimates_clipped.variant(clipped_at(floor))


@mistake("NB_XGivenY", keeps=0.75)
def counts_overflow(X, y):
    """These are the estimates from counts that wrap around past 255, as 8-bit integers do."""
    present, documents = tallies(X, y)
    return (present % 256 + 0.001) / (documents + 0.901)


@mistake("NB_XGivenY", keeps=0.75)
def sum_without_a_dimension(X, y):
    """This goes wrong where a class has only one document. In Octave, sum of a single
    row adds along that row, unless it is given a dimension."""
    present, documents = tallies(X, y)
    present = np.where(documents == 1, present.sum(axis=1, keepdims=True), present)
    return (present + 0.001) / (documents + 0.901)


@sum_without_a_dimension.variant
def _(X, y):
    classes = X[y == 1], X[y == 2]
    present = np.vstack([rows.sum(axis=0 if len(rows) > 1 else 1) for rows in classes])
    return (present + 0.001) / (tallies(X, y)[1] + 0.901)


@mistake("NB_XGivenY", keeps=0.5)
def documents_taken_as_sorted(X, y):
    """These are the estimates if the documents of class 1 come first. The classes can be in any
    order."""
    return solution.NB_XGivenY(X, np.sort(y))


@mistake("NB_YPrior", keeps=0.75)
def prior_of_class_2(y):
    """This is the probability of class 2. The question asks about class 1."""
    return 1 - solution.NB_YPrior(y)


@mistake("NB_YPrior")
def labels_averaged(y):
    """This is the mean of the labels, which are 1 and 2, not 1 and 0."""
    return y.mean()


@mistake("NB_YPrior", keeps=0.5)
def class_counted(y):
    """This is the number of documents in class 1. p is a probability."""
    return np.sum(y == 1)


@mistake("NB_YPrior", keeps=0.5)
def class_odds(y):
    """These are the odds of class 1 against class 2, not its probability."""
    return np.sum(y == 1) / np.sum(y == 2)


@mistake("NB_YPrior", keeps=0.5)
def class_prior_smoothed(y):
    """This is smoothed. The Beta prior is for the words; p is a maximum-likelihood estimate."""
    return (np.sum(y == 1) + 0.001) / (len(y) + 0.901)


@class_prior_smoothed.variant
def _(y):
    return (np.sum(y == 1) + 1.001) / (len(y) + 2.901)


@class_prior_smoothed.variant
def _(y):
    return (np.sum(y == 1) + 1) / (len(y) + 2)


@mistake("NB_YPrior", keeps=0.75)
def prior_as_a_pair(y):
    """This gives both classes' probabilities. p is one number, for class 1."""
    return np.array([np.mean(y == 1), np.mean(y == 2)])


@mistake("NB_YPrior", keeps=0.5)
def class_prior_in_log_space(y):
    """This is a log. p is the probability itself."""
    return np.log(solution.NB_YPrior(y))
