"""Known mistakes in logistic regression and Naive Bayes."""

import numpy as np
import solution
from scipy.special import expit
from solution import with_bias

from grader import mistake


def newton(A, y, steps=25, penalty=0.0):
    w, penalties = np.zeros(A.shape[1]), penalty * np.ones(A.shape[1])
    for _ in range(steps):
        p = expit(A @ w)
        curvature = A.T * (p * (1 - p)) @ A + np.diag(penalties)
        w += np.linalg.solve(curvature, A.T @ (y - p) - penalties * w)
    return w


@mistake("logistic_irls", keeps=0.5)
def irls_stops_early(X, y):
    """These are the weights after the first few Newton steps. They have not settled yet."""
    return newton(with_bias(X), y, steps=1)


for steps in (2, 3, 4, 5):
    irls_stops_early.variant(lambda X, y, steps=steps: newton(with_bias(X), y, steps))


@mistake("logistic_irls", keeps=0.75)
def signed_change_as_convergence(X, y):
    """These are the weights at the first step where none rises. A weight that is still falling has
    not settled."""
    A = with_bias(X)
    w = np.zeros(A.shape[1])
    for steps in range(1, 25):
        old, w = w, newton(A, y, steps)
        if np.max(w - old) < 1e-6:
            break
    return w


@mistake("logistic_irls", keeps=0.5)
def irls_without_a_bias(X, y):
    """These are the weights of a model with no bias. X comes without a column for it."""
    return newton(X, y)


@irls_without_a_bias.variant
def _(X, y):
    return np.r_[0, newton(X, y)]


@mistake("logistic_irls", keeps=0.75)
def irls_bias_last(X, y):
    """The bias is last here. It should come first."""
    return np.roll(solution.logistic_irls(X, y), -1)


@mistake("logistic_irls", keeps=0.75)
def irls_models_label_0(X, y):
    """Every sign is reversed: these weights give the probability of label 0."""
    return -solution.logistic_irls(X, y)


@mistake("logistic_irls", keeps=0.5)
def irls_with_a_penalty(X, y):
    """These are the weights that a ridge penalty gives. The question asks for the plain maximum."""
    return newton(with_bias(X), y, penalty=1.0)


@irls_with_a_penalty.variant
def _(X, y):
    return newton(with_bias(X), y, penalty=np.arange(X.shape[1] + 1) > 0)


@mistake("logistic_irls")
def least_squares_on_the_labels(X, y):
    """These are the weights of linear regression on the labels, with no logistic function."""
    return solution.least_squares(with_bias(X), y)


ascend = solution.logistic_gradient_ascent


@mistake("logistic_gradient_ascent", keeps=0.75)
def descends(X, y, step, iterations):
    """These are the weights that moving against the gradient gives: the likelihood falls."""
    return ascend(X, y, -step, iterations)


@mistake("logistic_gradient_ascent", keeps=0.75)
def gradient_averaged(X, y, step, iterations):
    """These are the weights that the mean of the examples' gradients gives. The question asks for
    their sum."""
    return ascend(X, y, step / len(y), iterations)


@mistake("logistic_gradient_ascent", keeps=0.75)
def one_update_too_few(X, y, step, iterations):
    """These are the weights after one update too few."""
    return ascend(X, y, step, iterations - 1)


@mistake("logistic_gradient_ascent", keeps=0.75)
def one_update_too_many(X, y, step, iterations):
    """These are the weights after one update too many."""
    return ascend(X, y, step, iterations + 1)


def ascend_until_still(X, y, step, iterations, keeps_last):
    A, w = with_bias(X), np.zeros(X.shape[1] + 1)
    for _ in range(iterations):
        change = step * A.T @ (y - expit(A @ w))
        if np.abs(change).max() < 1e-6:
            return w + change * keeps_last
        w += change
    return w


@mistake("logistic_gradient_ascent", keeps=0.75)
def ascent_stops_early(*run):
    """These are the weights at the point where they barely move. The question asks for exactly so
    many updates."""
    return ascend_until_still(*run, keeps_last=True)


@ascent_stops_early.variant
def _(*run):
    return ascend_until_still(*run, keeps_last=False)


@mistake("logistic_gradient_ascent", keeps=0.75)
def logistic_function_falls(X, y, step, iterations):
    """These are the weights that you get if the logistic function falls as its input rises. Check
    the sign in its exponent."""
    return -ascend(X, y, -step, iterations)


@mistake("logistic_gradient_ascent", keeps=0.5)
def predictions_never_refreshed(X, y, step, iterations):
    """These are the weights that you get if every update has the gradient at the start. It changes
    as the weights move."""
    return ascend(X, y, step * iterations, 1)


@mistake("logistic_gradient_ascent", keeps=0.75)
def ascent_bias_last(X, y, step, iterations):
    """The bias is last here. It should come first."""
    return np.roll(ascend(X, y, step, iterations), -1)


@mistake("logistic_gradient_ascent", keeps=0.5)
def ascent_without_a_bias(X, y, step, iterations):
    """These are the weights of a model whose bias is missing or stays at 0. X comes without a
    column for it."""
    w = np.zeros(X.shape[1])
    for _ in range(iterations):
        w += step * X.T @ (y - expit(X @ w))
    return w


@ascent_without_a_bias.variant
def _(*run):
    return np.r_[0, ascent_without_a_bias(*run)]


@mistake("logistic_gradient_ascent", keeps=0.75)
def starts_from_ones(X, y, step, iterations):
    """These are the weights that a start from all ones gives. They should start from zero."""
    A, w = with_bias(X), np.ones(X.shape[1] + 1)
    for _ in range(iterations):
        w += step * A.T @ (y - expit(A @ w))
    return w


@mistake("logistic_gradient_ascent", keeps=0.5)
def updates_after_each_example(X, y, step, iterations):
    """These are the weights that an update after each example gives. One update should use the
    gradient of the whole sample."""
    A, w = with_bias(X), np.zeros(X.shape[1] + 1)
    for _ in range(iterations):
        for row, label in zip(A, y, strict=True):
            w += step * row * (label - expit(row @ w))
    return w


@mistake("logistic_gradient_ascent", keeps=0.5)
def updates_one_weight_at_a_time(X, y, step, iterations):
    """These are the weights that you get if later ones see the new values of earlier ones. All
    should move at once."""
    A, w = with_bias(X), np.zeros(X.shape[1] + 1)
    for _ in range(iterations):
        for j, column in enumerate(A.T):
            w[j] += step * column @ (y - expit(A @ w))
    return w


@updates_one_weight_at_a_time.variant
def _(X, y, step, iterations):
    bias, w = 0, np.zeros(X.shape[1])
    for _ in range(iterations):
        bias += step * np.sum(y - expit(bias + X @ w))
        w += step * X.T @ (y - expit(bias + X @ w))
    return np.r_[bias, w]


@mistake("logistic_predict", keeps=0.5)
def probabilities_as_labels(w, X):
    """These are probabilities. The question asks for labels."""
    return expit(with_bias(X) @ w)


@mistake("logistic_predict", keeps=0.5)
def score_compared_with_a_half(w, X):
    """These labels change where the weighted sum is 0.5, as if it were already a probability."""
    return with_bias(X) @ w > 0.5


@score_compared_with_a_half.variant
def _(w, X):
    return with_bias(X) @ w >= 0.5


@mistake("logistic_predict", keeps=0.75)
def less_probable_label(w, X):
    """This gives the less probable label. The model gives the probability of label 1."""
    return 1 - solution.logistic_predict(w, X)


@mistake("logistic_predict", keeps=0.5)
def prediction_without_the_bias(w, X):
    """These are the labels that you get if the bias is left out."""
    return X @ w[1:] > 0


@prediction_without_the_bias.variant
def _(w, X):
    return X @ w[1:] >= 0


@mistake("logistic_predict", keeps=0.75)
def prediction_bias_last(w, X):
    """These are the labels that you get with the last weight as the bias. The bias comes first."""
    return X @ w[:-1] + w[-1] > 0


@prediction_bias_last.variant
def _(w, X):
    return X @ w[:-1] + w[-1] >= 0


@mistake("logistic_predict", keeps=0.75)
def labels_of_minus_one(w, X):
    """These labels are -1 and 1. They should be 0 and 1."""
    return 2 * solution.logistic_predict(w, X) - 1


@mistake("nb_to_logistic", keeps=0.75)
def weights_with_the_other_sign(prior, theta):
    """Every sign is reversed. The form in this question has no minus in its exponent."""
    return -solution.nb_to_logistic(prior, theta)


@mistake("nb_to_logistic", keeps=0.5)
def prior_left_out_of_the_bias(prior, theta):
    """The prior has no effect on these weights."""
    return solution.nb_to_logistic(0.5, theta)


@mistake("nb_to_logistic", keeps=0.75)
def prior_of_class_0(prior, theta):
    """These are the weights that you get if the prior is that of class 0. It is that of class 1."""
    return solution.nb_to_logistic(1 - prior, theta)


@mistake("nb_to_logistic", keeps=0.75)
def rows_of_theta_swapped(prior, theta):
    """These are the weights for theta with its rows swapped. Its first row belongs to class 0."""
    return solution.nb_to_logistic(prior, theta[::-1])


@mistake("nb_to_logistic", keeps=0.5)
def bias_from_the_prior_alone(prior, theta):
    """This bias is what the prior alone gives. What is the posterior when every feature is 0?"""
    return np.r_[np.log((1 - prior) / prior), solution.nb_to_logistic(prior, theta)[1:]]


@mistake("nb_to_logistic", keeps=0.5)
def absent_features_ignored(prior, theta):
    """These are the weights that you get if only features that are 1 count. A feature that is 0 is
    evidence too."""
    return np.log(np.r_[(1 - prior) / prior, theta[0] / theta[1]])


@absent_features_ignored.variant
def _(prior, theta):
    return np.r_[solution.nb_to_logistic(prior, theta)[0], np.log(theta[0] / theta[1])]


@mistake("nb_to_logistic", keeps=0.75)
def weights_in_bits(prior, theta):
    """These are the weights that logarithms to base 2 give. Outside section 1, they are natural."""
    return solution.nb_to_logistic(prior, theta) / np.log(2)


@mistake("nb_to_logistic", keeps=0.75)
def bias_underflows(prior, theta):
    """With thousands of features the bias is not finite, as when a product leaves the range of
    floats before its log is taken."""
    odds = (1 - prior) / prior * np.prod((1 - theta[0]) / (1 - theta[1]))
    return np.r_[np.log(odds), solution.nb_to_logistic(prior, theta)[1:]]


@bias_underflows.variant
def _(prior, theta):
    first, second = np.prod(1 - theta, axis=1) * [1 - prior, prior]
    return np.r_[np.log(first / second), solution.nb_to_logistic(prior, theta)[1:]]
