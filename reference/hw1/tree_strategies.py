"""Inputs for tree_classify, keeping only the test rows on which all right trees agree."""

import itertools

import numpy as np
import solution
from strategies import pick, seeded, whole

# Gains this close count as tied, since rounding may put either first.
TIED = 1e-6


def possible_labels(X, y, rows):
    """For each row, whether some right tree gives it label 0, and whether some gives it 1."""
    majority = np.tile([y.mean() <= 0.5, y.mean() >= 0.5], (len(rows), 1))
    if not np.ptp(y) or not np.ptp(X, axis=0).any():
        return majority
    gains = np.array([solution.information_gain(solution.count_table(x, y)) for x in X.T])
    possible = np.zeros_like(majority)
    # A constant attribute ties where all gains are zero. A tree may split on it: rows with
    # another value then get this node's majority, and the rest meet the same choice again.
    for j in np.flatnonzero(gains > gains.max() - TIED):
        for value in np.unique(rows[:, j]):
            train, test = X[:, j] == value, rows[:, j] == value
            if not train.any():
                possible[test] |= majority[test]
            elif not train.all():
                possible[test] |= possible_labels(X[train], y[train], rows[test])
    return possible


def judged(rng, X, y, rows, most):
    """The arguments of tree_classify, with up to `most` of the rows that have one right label.

    The root is no leaf, and there are two test rows or more unless `most` is 1.
    """
    if not np.ptp(y) or not np.ptp(X, axis=0).any():
        return None
    rows = rng.permutation(np.unique(rows, axis=0))[: 2 * most]
    rows = rows[possible_labels(X, y, rows).sum(axis=1) == 1][:most]
    return (X, y, rows) if len(rows) >= min(2, most) else None


def sample(rng, n, arities):
    return whole(rng, 0, np.array(arities) - 1, (n, len(arities))), whole(rng, 0, 1, n)


def every_row(X):
    """Each combination of the values in X's columns, and of one that X does not have."""
    return np.array(list(itertools.product(*([*np.unique(x), x.max() + 1] for x in X.T))))


@seeded
def small_trees(rng, d=None, most=None):
    d = d or pick(rng, 2, 2, 2, 3)
    X, y = sample(rng, rng.integers(d + 1, 3 * d + 3), rng.integers(2, 4, d))
    return judged(rng, X, y, every_row(X), most=most or pick(rng, 2, 4, 6, 6))


@seeded
def thin_trees(rng):
    """A single attribute, test row or training row."""
    d, most = pick(rng, (1, 4), (1, 1), (2, 1), (2, 4))
    case = small_trees.__wrapped__(rng, d, most)
    if case is None or 1 in (d, most):
        return case
    X, y, rows = case
    return X[:1], y[:1], rows


@seeded
def edge_trees(rng):
    """The root is a leaf, since its labels or its rows are all the same, or it only just is not."""
    if (case := small_trees.__wrapped__(rng)) is None:
        return None
    X, y, rows = case
    odd_one_out = judged(rng, X, np.r_[y[0], np.full(len(y) - 1, 1 - y[0])], X, most=8)
    if odd_one_out is None or y.mean() == 0.5:
        return None
    return {
        "equal labels": (X, np.full(len(y), y[0]), rows),
        "equal rows": (X[[0] * len(X)], y, rows),
        "odd one out": odd_one_out,
    }


@seeded
def deep_trees(rng):
    X, y = sample(rng, rng.integers(14, 22), rng.permutation([2, 2, 3, 4]))
    X = X * pick(rng, 1, 1, 5) + pick(rng, 0, 1)  # the values are only names
    rows = np.column_stack([rng.choice(x, 40) for x in X.T])
    is_new = (rows[:, None] != X).any(axis=2).all(axis=1)  # every full tree fits a training row
    return judged(rng, X, y, rows[is_new], most=10)


def purity(table):
    """The score of a split by the Gini index, the usual stand-in for entropy."""
    return np.sum(table**2 / table.sum(axis=1, keepdims=True))


@seeded
def close_calls(rng):
    """Two attributes that information gain and the Gini index rank differently."""
    X, y = sample(rng, rng.integers(7, 12), [3, 3])
    first, second = (solution.count_table(x, y) for x in X.T)
    lead = purity(first) - purity(second)
    if abs(lead) < 0.01 or abs(lead) > 0.4:
        return None
    if lead * (solution.information_gain(first) - solution.information_gain(second)) >= 0:
        return None
    return judged(rng, X, y, every_row(X), most=12)


@seeded
def near_ties(rng):
    """Two attributes whose gains agree to two decimals, though they are not tied."""
    X, y = sample(rng, rng.integers(9, 14), [2, 2])
    first, second = (solution.information_gain(solution.count_table(x, y)) for x in X.T)
    if abs(first - second) < 0.001 or round(first, 2) != round(second, 2):
        return None
    return judged(rng, X, y, every_row(X), most=9)


def staircase(rng, depth=12):
    """Each split settles just one row, so that every right tree is as deep as X is wide."""
    X = rng.permutation(np.eye(depth + 3, depth))
    return X, (X.sum(axis=1) + rng.integers(2)) % 2, X


@seeded
def training_rows(rng):
    """The test rows are training rows, some of which occur with both labels or lie very deep."""
    if rng.random() < 0.15:
        return staircase(rng)
    d = rng.integers(2, 6)
    X, y = sample(rng, rng.integers(d + 3, 2 * d + 6), rng.integers(2, 4, d))
    return judged(rng, X, y, X, most=8)


@seeded
def parities(rng):
    """No attribute has any gain at the root, yet together they settle the label."""
    k = pick(rng, 2, 2, 3)
    bits = np.array(list(itertools.product([0.0, 1.0], repeat=k)))
    bits = rng.permutation(np.repeat(bits, pick(rng, 1, 1, 2), axis=0))
    y = (bits.sum(axis=1) + rng.integers(2)) % 2
    X = np.column_stack([bits, np.ones((len(bits), rng.integers(2)))])
    X = rng.permutation(X, axis=1) + whole(rng, 0, 2, X.shape[1])
    return judged(rng, X, y, X, most=8)


@seeded
def padded_trees(rng):
    """(arguments, the same with one attribute repeated and a constant one added)."""
    case = small_trees.__wrapped__(rng)
    if case is None:
        return None
    X, y, rows = case
    d = X.shape[1]
    columns = rng.permutation([*range(d + 1), rng.integers(d)])
    wide_X, wide_rows = (solution.with_bias(M)[:, (columns + 1) % (d + 1)] for M in (X, rows))
    return case, (wide_X, y, wide_rows)
