# An invented submission: a file for each function, and most are not written yet.
from entropy import entropy


def information_gain(table):
    left = sum(sum(row) * entropy(row) for row in table) / table.sum()
    return entropy(sum(table)) - left
