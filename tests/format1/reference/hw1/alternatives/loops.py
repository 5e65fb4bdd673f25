"""A right answer in another style: plain loops and lists, and another formula."""


def variance(x):
    total = squares = 0
    for value in x:
        total += value
        squares += value * value
    return squares / len(x) - (total / len(x)) ** 2


def standardise(X):
    rows = [[] for _ in X]
    for column in zip(*X, strict=True):
        mean, deviation = sum(column) / len(column), variance(column) ** 0.5
        for row, value in zip(rows, column, strict=True):
            row.append((value - mean) / deviation)
    return rows
