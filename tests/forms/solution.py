import numpy as np
from scipy.special import expit  # which students may not import


def echo(value):
    return [value]


def ends(x):
    return x[0], x[-1]


def names(count):
    return [f"w{n}" for n in range(count)]


def pairs(count):
    return [("a", str(n)) for n in range(count)]


def squash(z):
    return expit(z)


def scores(X, w):
    return squash(X @ w) + w.sum()


def highest(x):
    return np.max(x)


def lowest(x):
    return np.min(x)


def axis(x):
    return x / np.linalg.norm(x)


def same(x):
    return x
