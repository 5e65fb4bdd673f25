"""An invented submission, with every answer right."""

import numpy as np


def variance(x):
    return np.var(x)


def standardise(X):
    return (X - X.mean(axis=0)) / X.std(axis=0)
