"""Known mistakes in linear regression."""

import numpy as np
import solution

from grader import mistake


@mistake("fit_line", keeps=0.75)
def intercept_before_slope(x, y):
    """The two results are in the wrong order. The slope comes first."""
    return solution.fit_line(x, y)[::-1]


@mistake("fit_line", keeps=0.5)
def line_through_the_origin(x, y):
    """This slope is that of the best line through the origin. The intercept changes it."""
    a = x @ y / (x @ x)
    return a, y.mean() - a * x.mean()


@line_through_the_origin.variant
def _(x, y):
    return x @ y / (x @ x), 0.0


@mistake("fit_line", keeps=0.5)
def x_fitted_to_y(x, y):
    """This is the line that predicts x from y. The question asks for the reverse."""
    return solution.fit_line(y, x)


@mistake("fit_line", keeps=0.75)
def mixed_normalisers(x, y):
    """The slope is too steep by n / (n - 1), as when a covariance and a variance do not divide
    alike."""
    a = np.cov(x, y)[0, 1] / np.var(x)
    return a, y.mean() - a * x.mean()


@mistake("fit_line", keeps=0.75)
def sign_in_the_intercept(x, y):
    """The slope is right, but the intercept is what you get if one of its terms has the wrong
    sign."""
    a, _ = solution.fit_line(x, y)
    return a, y.mean() + a * x.mean()


@mistake("fit_line", keeps=0.5)
def intercept_from_sums(x, y):
    """The slope is right, but the intercept grows with the number of points."""
    a, b = solution.fit_line(x, y)
    return a, b * len(x)


@mistake("fit_line", keeps=0.75)
def no_slope_on_flat_data(x, y):
    """The result is NaN where all of y is the same, as a slope that comes from the correlation
    would be. Such points still have a best line."""
    return solution.fit_line(x, y) if np.ptp(y) else (np.nan, np.nan)


def squared_error(x, y, a, b):
    return np.sum((y - a * x - b) ** 2)


@mistake("gaussian_log_likelihood", keeps=0.75)
def negative_log_likelihood(*model):
    """The sign is wrong. The question asks for the log likelihood, not for a loss."""
    return -solution.gaussian_log_likelihood(*model)


@mistake("gaussian_log_likelihood", keeps=0.75)
def likelihood_averaged(x, *model):
    """This is an average over the points. The question asks about the whole sample."""
    return solution.gaussian_log_likelihood(x, *model) / len(x)


@mistake("gaussian_log_likelihood", keeps=0.5)
def likelihood_without_the_log(*model):
    """This is the likelihood itself. The question asks for its log."""
    return np.exp(solution.gaussian_log_likelihood(*model))


@mistake("gaussian_log_likelihood", keeps=0.75)
def likelihood_underflows(*model):
    """With thousands of points the result is minus infinity, as when a product underflows to zero
    before its log is taken."""
    return np.log(np.exp(solution.gaussian_log_likelihood(*model)))


@mistake("gaussian_log_likelihood", keeps=0.5)
def normaliser_dropped(x, y, a, b, sigma):
    """The result is off by terms that do not depend on the line. They are part of the
    likelihood."""
    return -squared_error(x, y, a, b) / (2 * sigma**2)


@normaliser_dropped.variant
def _(x, y, a, b, sigma):
    return normaliser_dropped(x, y, a, b, sigma) - len(x) * np.log(sigma)


@mistake("gaussian_log_likelihood", keeps=0.5)
def normaliser_counted_once(x, y, a, b, sigma):
    """This is what you get if the density's normalising constant counts once. Every point has
    one."""
    return normaliser_dropped(x, y, a, b, sigma) - np.log(np.sqrt(2 * np.pi) * sigma)


@mistake("gaussian_log_likelihood", keeps=0.75)
def sigma_as_the_variance(x, y, a, b, sigma):
    """This is what you get with sigma as a variance, in one term or in both. It is a standard
    deviation."""
    return solution.gaussian_log_likelihood(x, y, a, b, np.sqrt(sigma))


@sigma_as_the_variance.variant
def _(x, y, a, b, sigma):
    return normaliser_dropped(x, y, a, b, sigma) - len(x) * np.log(2 * np.pi * sigma) / 2


@sigma_as_the_variance.variant
def _(x, y, a, b, sigma):
    return -squared_error(x, y, a, b) / (2 * sigma) - len(x) * np.log(np.sqrt(2 * np.pi) * sigma)


@mistake("gaussian_log_likelihood", keeps=0.75)
def multiplied_by_the_variance(x, y, a, b, sigma):
    """The errors count for more here as sigma grows, as when a divisor lacks its brackets."""
    return -squared_error(x, y, a, b) / 2 * sigma**2 - len(x) * np.log(np.sqrt(2 * np.pi) * sigma)


@mistake("gaussian_log_likelihood", keeps=0.75)
def intercept_added_to_the_residual(x, y, a, b, sigma):
    """This is the log likelihood for -b in place of b, as when the prediction in a residual lacks
    its brackets."""
    return solution.gaussian_log_likelihood(x, y, a, -b, sigma)


@mistake("least_squares", keeps=0.75)
def column_of_ones_added(X, y):
    """These are the weights of a fit with a bias as well. The question asks you to use X as it
    is."""
    return np.linalg.lstsq(solution.with_bias(X), y)[0]


@column_of_ones_added.variant
def _(X, y):
    return np.roll(column_of_ones_added(X, y), -1)


@column_of_ones_added.variant
def _(X, y):
    return column_of_ones_added(X, y)[1:]


@mistake("least_squares")
def columns_fitted_one_by_one(X, y):
    """These are the weights of each column fitted alone, which is right only for orthogonal
    columns."""
    return X.T @ y / np.sum(X**2, axis=0)


@mistake("least_squares", keeps=0.5)
def inverse_forgotten(X, y):
    """This is what you get by multiplying by a matrix where it should be undone."""
    return X.T @ X @ X.T @ y


@mistake("least_squares", keeps=0.5)
def inverse_entry_by_entry(X, y):
    """This is what you get by inverting each entry of a matrix, which is not its inverse."""
    return 1 / (X.T @ X) @ X.T @ y


@mistake("least_squares", keeps=0.5)
def fitted_values_as_weights(X, y):
    """These are the predictions. The question asks for the weights."""
    return X @ solution.least_squares(X, y)


@mistake("ridge")
def penalty_ignored(X, y, lam):
    """This is plain least squares: lam has no effect."""
    return np.linalg.lstsq(X, y)[0]


@mistake("ridge", keeps=0.5)
def lambda_added_to_every_entry(X, y, lam):
    """This is what you get if lam is added to every entry of a matrix. The penalty does not couple
    the weights."""
    return np.linalg.solve(X.T @ X + lam, X.T @ y)


@mistake("ridge")
def shrinks_by_one_over_lambda(X, y, lam):
    """These are the least-squares weights divided by lam. What should happen as lam nears zero?"""
    return penalty_ignored(X, y, lam) / lam


@mistake("ridge")
def ridge_as_if_orthonormal(X, y, lam):
    """These are the least-squares weights shrunk by one factor, which is right only for orthonormal
    columns."""
    return penalty_ignored(X, y, lam) / (1 + lam)


@mistake("ridge", keeps=0.75)
def penalty_off_by_two(X, y, lam):
    """These are the weights for twice or half the penalty. Differentiate both terms of the
    objective again."""
    return solution.ridge(X, y, 2 * lam)


@penalty_off_by_two.variant
def _(X, y, lam):
    return solution.ridge(X, y, lam / 2)


@mistake("ridge", keeps=0.75)
def lambda_squared(X, y, lam):
    """These are the weights for a penalty of lam squared. In the objective, only the weights are
    squared."""
    return solution.ridge(X, y, lam**2)


@mistake("ridge", keeps=0.75)
def ridge_on_the_mean_error(X, y, lam):
    """These weights minimise the mean squared error plus the penalty. The objective has the sum."""
    return solution.ridge(X, y, lam * len(X))


@mistake("ridge", keeps=0.75)
def first_weight_not_penalised(X, y, lam):
    """These are the weights that you get if the first has no penalty. Here it is no bias, and all
    count."""
    return np.linalg.pinv(X.T @ X + lam * np.diag(np.arange(X.shape[1]) > 0)) @ X.T @ y


@mistake("lasso_orthonormal", keeps=0.75)
def lasso_off_by_two(X, y, lam):
    """The weights shrink twice as far as they should, as if the squared error had a factor of
    1/2."""
    return solution.lasso_orthonormal(X, y, 2 * lam)


@mistake("lasso_orthonormal", keeps=0.5)
def hard_threshold(X, y, lam):
    """Small weights become zero here, but the penalty leaves the large ones untouched."""
    z = X.T @ y
    return z * (np.abs(z) > lam / 2)


@hard_threshold.variant
def _(X, y, lam):
    z = X.T @ y
    return z * (np.abs(z) >= lam / 2)


@mistake("lasso_orthonormal", keeps=0.5)
def shrinks_past_zero(X, y, lam):
    """Small weights are pushed through zero and change sign. That only adds to the penalty."""
    z = X.T @ y
    return z - np.sign(z) * lam / 2


@mistake("lasso_orthonormal", keeps=0.5)
def negative_weights_dropped(X, y, lam):
    """Every negative weight becomes zero here, however large it is."""
    return np.maximum(solution.lasso_orthonormal(X, y, lam), 0)


@mistake("lasso_orthonormal", keeps=0.75)
def signs_of_the_weights_lost(X, y, lam):
    """The sizes are right, but the negative weights have lost their sign."""
    return np.abs(solution.lasso_orthonormal(X, y, lam))


@mistake("lasso_orthonormal", keeps=0.5)
def negative_weights_grow(X, y, lam):
    """The penalty moves negative weights away from zero here."""
    z = X.T @ y
    return (z - lam / 2) * (np.abs(z) > lam / 2)


@mistake("lasso_orthonormal")
def ridge_for_the_lasso(X, y, lam):
    """This is ridge regression. The lasso penalises absolute values, not squares."""
    return solution.ridge(X, y, lam)
