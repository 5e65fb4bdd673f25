"""The inputs of the checks. Small ones have round numbers, since students read them.

Inputs that must meet a condition are built from a drawn seed. That is quick, and gives every
seed the same spread of sizes and of hard cases.
"""

import functools
import itertools

import numpy as np
import solution
from hypothesis import strategies as st
from scipy.linalg import block_diag, hadamard
from scipy.special import expit


def seeded(build):
    """Make a strategy of `build(rng, ...)`, which returns None to reject what it has drawn."""

    @functools.wraps(build)
    def strategy(**options):
        def first_accepted(seed):
            rng = np.random.default_rng(seed)
            while (case := build(rng, **options)) is None:
                pass
            return case

        return st.integers(0, 2**32 - 1).map(first_accepted)

    return strategy


def whole(rng, low, high, size=None):
    """Whole numbers from low to high inclusive, as floats."""
    return rng.integers(low, high + 1, size) * 1.0


def pick(rng, *options):
    return options[rng.integers(len(options))]


def labels_from(rng, log_odds):
    return (rng.random(len(log_odds)) < expit(log_odds)) * 1.0


# 1. Entropy and thresholds. The trees are in tree_strategies.py.


def counts(least_classes=1):
    """Counts with no empty class."""
    small = st.lists(st.integers(1, 9), min_size=least_classes, max_size=4)
    large = st.lists(st.integers(1, 5000), min_size=4, max_size=9)
    return (small | large).map(lambda numbers: np.array(numbers, float))


@st.composite
def counts_with_zeros(draw):
    zeros = [0.0] * draw(st.integers(1, 2))
    return np.array(draw(st.permutations([*draw(counts()), *zeros])))


@seeded
def tables(rng):
    """Tables with no empty cell."""
    if rng.random() < 0.3:
        return whole(rng, 1, 500, rng.integers(3, 7, 2))
    return whole(rng, 1, 6, pick(rng, (2, 2), (2, 2), (3, 2), (2, 3), (5, 2)))


@seeded
def sparse_tables(rng):
    """Tables with empty cells, rows and columns, or with a single row or column."""
    shape = pick(rng, (1, 2), (1, 3), (3, 1), (2, 2), (2, 2), (3, 2), (3, 2), (2, 3), (4, 3))
    table = whole(rng, 1, 6, shape)
    row, column = rng.integers(shape)
    table[pick(rng, np.s_[row, column], np.s_[row, :], np.s_[:, column])] = 0
    return table if table.any() else None


@seeded
def readings(rng, repeats):
    """The values of a continuous attribute: ascending and distinct, or shuffled with repeats."""
    distinct = rng.choice(np.arange(-5.0, 13), rng.integers(2, 7), replace=False)
    distinct /= pick(rng, 1, 1, 4, 100_000)
    if not repeats:
        return np.sort(distinct)
    return rng.permutation([*distinct, *rng.choice(distinct, rng.integers(3))])


@seeded
def labelled_readings(rng, tied):
    """(values, y) where the best threshold is one of several, or else wins clearly."""
    n = pick(rng, 2, 3, 4, 5, 6, 8) if tied else pick(rng, 2, 3, 4, 5, 6, 8, 12, 16, 24)
    values, y = whole(rng, -2, n, n) / pick(rng, 1, 1, 4), whole(rng, 0, 1, n)
    if not np.ptp(values):
        return None
    gains = np.array(
        [
            solution.information_gain(solution.count_table(values > threshold, y))
            for threshold in solution.candidate_thresholds(values)
        ]
    )
    equal, close = (np.sum(gains > gains.max() - gap) for gap in (1e-12, 1e-4))
    return (values, y) if equal == close and (equal > 1) == tied else None


# 2. Regression


@seeded
def points(rng, large=False):
    n = rng.integers(1000, 1500) if large else rng.integers(2, 7)
    if large:
        x = rng.normal(2, 3, n)
        return x, rng.normal() * x + rng.normal(5, 2, n)
    x, y = whole(rng, -3, 6, n) / pick(rng, 1, 1, 2), whole(rng, -5, 9, n) / pick(rng, 1, 1, 2)
    return (x, y) if np.ptp(x) else None


@seeded
def noisy_lines(rng, large=False, sigma=None):
    """(x, y, a, b, sigma). No single density underflows, but a large sample's product does."""
    a, b = float(whole(rng, -3, 3)), float(whole(rng, -4, 4))
    sigma = sigma or pick(rng, 0.25, 0.5, 2.0, 3.0, 10.0)
    if large:
        x = rng.normal(size=rng.integers(2000, 3000))
        return x, a * x + b + rng.normal(0, sigma + 1, len(x)), a, b, sigma
    x = whole(rng, -3, 5, rng.integers(1, 6))
    return x, a * x + b + whole(rng, -3, 3, len(x)), a, b, sigma


@seeded
def designs(rng, large=False, square=False):
    """(X, y), so well conditioned that inverting X'X is as good as any other method."""
    if large:
        X = rng.normal(1, 1, (rng.integers(100, 200), rng.integers(5, 9)))
        return X, X @ rng.normal(size=X.shape[1]) + rng.normal(3, 1, len(X))
    d = rng.integers(1, 4)
    n = d if square else d + rng.integers(1, 4)
    X, y = whole(rng, -2, 3, (n, d)), whole(rng, -4, 6, n) / pick(rng, 1, 1, 2)
    return (X, y) if np.linalg.svd(X, compute_uv=False).min() > 0.5 and y.any() else None


@seeded
def wide_designs(rng):
    """(X, y) with more columns than rows."""
    n = rng.integers(1, 4)
    X, y = whole(rng, -2, 3, (n, n + 1)), whole(rng, 1, 6, n)
    # Keeping X'X + lam invertible lets that mistake be named, whatever solver it is made with.
    return (X, y) if np.linalg.cond(X.T @ X + 1) < 1000 else None


ROTATIONS = [np.eye(1), np.array([[0.6, -0.8], [0.8, 0.6]]), hadamard(4) / 2]


@seeded
def orthonormal_designs(rng, large=False):
    if large:
        X = np.linalg.qr(rng.normal(size=(rng.integers(60, 120), rng.integers(10, 20)))).Q
        return X, rng.normal(0, 4, len(X))
    Q = block_diag(*(pick(rng, *ROTATIONS) for _ in range(rng.integers(1, 3))))
    columns = rng.permutation(len(Q))[: rng.integers(1, 4)]
    return rng.permutation(Q)[:, columns], whole(rng, -6, 6, len(Q))


penalties = st.sampled_from([2.0, 0.5, 1.0, 3.0, 5.0, 10.0])


# 3. Networks


@seeded
def step_functions(rng, most_breaks):
    k = rng.integers(1, most_breaks + 1)
    breaks = np.sort(rng.choice(np.arange(-3.0 - k, 5 + k), k, replace=False))
    levels = whole(rng, -4, 6, k + 1) / pick(rng, 1, 1, 2)
    return (breaks / pick(rng, 1, 1, 4, 64), levels) if np.ptp(levels) else None


@seeded
def weights(rng, most=3):
    """(W1, w2) in halves, so that sums of products are exact in any order."""
    H, d = rng.integers(1, most + 1, 2)
    return whole(rng, -3, 3, (H, d + 1)) / pick(rng, 1, 2), whole(rng, -2, 3, H + 1)


@seeded
def networks(rng, kinds, at_zero=False):
    """Arguments of network_output. With at_zero, a threshold unit gets an input of exactly 0."""
    hidden, output = pick(rng, *kinds)
    W1, w2 = weights.__wrapped__(rng)
    X = whole(rng, -2, 2, (rng.integers(1, 5), W1.shape[1] - 1)) / pick(rng, 1, 2)
    into_hidden = solution.with_bias(X) @ W1.T
    into_output = solution.network_output(W1, w2, X, hidden, "linear")
    if (hidden, output) == ("logistic", "threshold") and np.abs(into_output).min() < 1e-3:
        return None  # rounding would decide
    layers = [(hidden, into_hidden), (output, into_output)]
    if any(kind == "threshold" and not z.all() for kind, z in layers) != at_zero:
        return None
    return W1, w2, X, hidden, output


UNIT_PAIRS = list(itertools.product(solution.UNITS, repeat=2))


@seeded
def predictions(rng, n=None):
    """(t, y): labels, and probabilities of label 1."""
    n = n or rng.integers(1, 6)
    return whole(rng, 0, 1, n), rng.choice([0.02, 0.1, 0.2, 0.25, 0.4, 0.5, 0.7, 0.9, 0.98], n)


@seeded
def many_predictions(rng):
    """(t, y) whose likelihood underflows. One y is sure and wrong, which clipping would hide."""
    t, y = predictions.__wrapped__(rng, n=2000)
    y[0] = 0.99995 if t[0] == 0 else 0.00005
    return t, y


flip_rates = st.sampled_from([0.1, 0.25, 0.05, 0.4, 0.7, 0.9])


# 4. Logistic regression and Naive Bayes


def newton_path(X, y, steps):
    """The weights after each of Newton's steps, or None if the likelihood is ever nearly flat.

    Where it is well curved, every sound stopping rule ends within 1e-4 of the maximum.
    """
    A = solution.with_bias(X)
    path = [np.zeros(A.shape[1])]
    for _ in range(steps):
        z = A @ path[-1]
        curvature = A.T * (expit(z) * expit(-z)) @ A
        if np.linalg.eigvalsh(curvature)[0] < 0.25 or np.abs(z).max() > 25:
            return None
        path.append(path[-1] + np.linalg.solve(curvature, A.T @ (y - expit(z))))
    return np.array(path)


@seeded
def overlapping_classes(rng, barely=False):
    """(X, y). Newton's method is done in 9 steps, and with `barely` it needs more than 5."""
    if barely:
        X = rng.normal(size=(100, 2)).round(2)
        y = labels_from(rng, rng.normal() + X @ rng.normal(0, 3, 2))
    else:
        d = pick(rng, 1, 1, 2, 3)
        X = whole(rng, -2, 3, (rng.integers(2 * d + 2, 4 * d + 4), d))
        y = labels_from(rng, X @ rng.normal(0, 0.7, d))
    path = newton_path(X, y, 10)
    if path is None:
        return None
    error = np.abs(path - path[-1]).max(axis=1)
    # A loose rule, such as a rise in log likelihood of under 1e-4, may stop after any short step.
    if np.any((error[:-1] < 0.03) & (error[1:] > 5e-5)):
        return None
    return (X, y) if error[9] < 1e-9 and error[5 if barely else 1] > 0.01 else None


@seeded
def ascents(rng, iterations, large=False):
    """(X, y, step, iterations), with a step so short that rounding errors do not grow.

    The shortest step looks like convergence to a loop that stops when the weights barely move.
    """
    if large:
        X = rng.normal(size=(rng.integers(8, 14), rng.integers(2, 4))).round(2)
        y, step = labels_from(rng, X[:, 0] + 0.5), pick(rng, 0.002, 0.005, 1e-8)
    else:
        X = whole(rng, -2, 3, (rng.integers(2, 6), rng.integers(1, 4)))
        y, step = whole(rng, 0, 1, len(X)), pick(rng, 0.01, 0.1, 0.25, 0.5)
    greatest_curvature = np.linalg.norm(solution.with_bias(X), 2) ** 2 / 4
    if not np.ptp(y) or step * greatest_curvature > 1:
        return None
    return X, y, step, pick(rng, *iterations)


@seeded
def linear_rules(rng, on_boundary):
    """(w, X) in eighths, so that a row is either exactly on the boundary or well clear of it."""
    d = rng.integers(1, 4)
    w = whole(rng, -3, 3, d + 1) / pick(rng, 1, 2, 8)
    X = whole(rng, -3, 3, (rng.integers(3, 8) if on_boundary else rng.integers(1, 7), d))
    sides = set(np.sign(solution.with_bias(X) @ w))
    return (w, X) if (sides == {-1, 0, 1} if on_boundary else 0 not in sides) else None


@seeded
def gaussian_classes(rng, shared):
    """Arguments of gnb_classify. Labels show a wrong formula only near the boundary, so the
    test rows are the nearest on each side that rounding cannot move, and one from anywhere."""
    d, sizes = pick(rng, 1, 1, 2, 3), rng.choice([2, 3, 4, 6], 2)
    spreads = rng.choice([1, 2, 4], (2, d))
    classes = [
        whole(rng, -spread, spread, (n, d)) + whole(rng, -3, 3, d)
        for n, spread in zip(sizes, spreads, strict=True)
    ]
    if not all(np.ptp(rows, axis=0).all() for rows in classes):
        return None
    order = rng.permutation(sizes.sum())
    X, y = np.vstack(classes)[order], np.repeat([0.0, 1.0], sizes)[order]
    pool = np.unique(whole(rng, -20, 20, (150, d)) / 4, axis=0)
    odds = solution.gnb_log_odds(X, y, pool, shared)
    nearest = np.argsort(np.abs(odds))
    sides = [nearest[sign * odds[nearest] > 0.01] for sign in (-1, 1)]
    if not all(map(len, sides)):
        return None
    rows = np.unique([*sides[0][:d], *sides[1][:d], rng.choice(pick(rng, *sides))])
    return X, y, pool[rng.permutation(rows)[: pick(rng, 1, 9, 9, 9, 9, 9)]], shared


@seeded
def distant_classes(rng):
    """Arguments of gnb_classify on which a slip in the estimates changes no label."""
    d = rng.integers(1, 3)
    centres = rng.permutation([whole(rng, -9, -3, d), whole(rng, 3, 9, d)])
    y, wanted = rng.permutation([0, 0, 1, 1]), rng.permutation([0, 1, *rng.integers(2, size=2)])
    X = centres[y]
    for label in (0, 1):
        X[y == label] += [[-1], [1]]
    return X, y * 1.0, centres[wanted] + whole(rng, -1, 1, (4, d)), pick(rng, False, True)


@seeded
def many_features(rng):
    """Arguments of gnb_classify on which the product of the densities underflows."""
    d, shared = rng.integers(200, 250), pick(rng, False, True)
    y = rng.permutation([0] * 9 + [1] * 7)
    centres = rng.normal(0, 50, (2, d))
    X, XTest = (rng.normal(centres[c], 100).round() for c in (y, rng.permutation([0, 1] * 3)))
    odds = solution.gnb_log_odds(X, y * 1.0, XTest, shared)
    clear = np.abs(odds).min() > 1 and odds.min() < 0 < odds.max()
    return (X, y * 1.0, XTest, shared) if clear else None


@seeded
def bernoulli_models(rng, large=False):
    """(prior, theta). In a large one, a product over the features overflows or underflows."""
    prior = pick(rng, 0.1, 0.25, 0.4, 0.5, 0.7, 0.8)
    if large:
        rare_and_common = rng.uniform([[0.001], [0.3]], [[0.3], [0.999]], (2, 2000))
        return prior, rng.permutation(rare_and_common)
    return prior, rng.choice([0.1, 0.2, 0.25, 0.4, 0.5, 0.7, 0.9], (2, rng.integers(1, 5)))
