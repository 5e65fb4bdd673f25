"""Homework 1: standardising data."""

import numpy as np


def variance(x):
    """Return the maximum-likelihood estimate of the variance, from the vector x."""
    return np.mean((x - np.mean(x)) ** 2)


def standardise(X):
    """Return the n x d matrix X, with each column shifted and scaled to mean 0 and variance 1.

    The variance is that of question 1. No column is constant.
    """
    deviations = np.sqrt([variance(column) for column in X.T])
    return (X - X.mean(axis=0)) / deviations
