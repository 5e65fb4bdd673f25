# An invented submission: a file for each function, and most are not written yet.
import numpy as np


def candidate_thresholds(values):
    v = np.sort(values)
    return (v[1:] + v[:-1]) / 2
