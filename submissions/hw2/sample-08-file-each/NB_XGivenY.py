# An invented submission: only 3.3 to 3.5, in loops, with a file for each function.
import numpy as np


def NB_XGivenY(XTrain, yTrain):
    D = np.zeros((2, XTrain.shape[1]))
    for y in (1, 2):
        for w in range(XTrain.shape[1]):
            column = XTrain[yTrain == y, w]
            D[y - 1, w] = (sum(column) + 1) / (len(column) + 2)
    return D
