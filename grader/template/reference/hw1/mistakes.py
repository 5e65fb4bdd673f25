"""Wrong solutions. A student whose answers match one gets its docstring as a hint."""

import numpy as np
import solution

from grader import mistake


@mistake("variance", keeps=0.5)  # a near miss keeps at least this share of the points
def unbiased_estimate(x):
    """This is the unbiased estimate. The question asks for the maximum-likelihood one."""
    return np.sum((x - np.mean(x)) ** 2) / (len(x) - 1)


@mistake("variance")
def standard_deviation(x):
    """This is the standard deviation, not the variance."""
    return np.std(x)


@mistake("standardise")
def divided_by_variance(X):
    """The columns are scaled by the wrong amount. Check the variance of your result."""
    return (X - X.mean(axis=0)) / [solution.variance(column) for column in X.T]


@mistake("standardise")
def whole_matrix_at_once(X):
    """All the entries are treated as one sample. Each column is a sample of its own."""
    return (X - X.mean()) / X.std()


@whole_matrix_at_once.variant
def _(X):
    return (X - X.mean(axis=0)) / X.std()
