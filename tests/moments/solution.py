import numpy as np


def total(x):
    """The sum of x."""
    return np.sum(x)


def mean(x):
    """The mean of x."""
    return total(x) / len(x)


def variance(x):
    """The mean squared distance from the mean."""
    return mean((x - mean(x)) ** 2)


def summary(x):
    """The mean and the variance."""
    return mean(x), variance(x)


def largest(x):
    """The largest entry."""
    return np.max(x)
