# An invented submission: a file for each function, and most are not written yet.
from math import log2


def entropy(counts):
    n = sum(counts)
    return sum(k / n * log2(n / k) for k in counts if k)
