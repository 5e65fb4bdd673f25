"""An invented submission. Its one mistake, in variance, carries into standardise."""

import numpy as np


def variance(x):
    return np.var(x, ddof=1)


def standardise(X):
    Z = X - X.mean(axis=0)
    for j in range(X.shape[1]):
        Z[:, j] /= np.sqrt(variance(X[:, j]))
    return Z
