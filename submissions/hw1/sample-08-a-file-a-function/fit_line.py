# An invented submission: a file for each function, and most are not written yet.
import numpy as np


def fit_line(x, y):
    return np.polyfit(x, y, deg=1)
