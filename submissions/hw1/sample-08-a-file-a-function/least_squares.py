# An invented submission: a file for each function, and most are not written yet.
import numpy as np


def least_squares(X, y):
    return np.linalg.solve(X.T.dot(X), X.T.dot(y))
