# Part of an invented submission.
import numpy as np
from logProd import logProd


def NB_Classify(D, p, X):
    yHat = np.zeros((len(X), 1))
    for i, x in enumerate(X):
        scores = []
        for theta, prior in zip(D, (p, 1 - p)):
            factors = [t if present else 1 - t for t, present in zip(theta, x)]
            scores.append(logProd(np.log(factors + [prior])))
        yHat[i] = np.argmax(scores) + 1
    return yHat
