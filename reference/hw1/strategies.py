"""The inputs of the checks. Small ones have round numbers, since students read them.

Inputs that must meet a condition are built from a drawn seed. That is quick, and gives every
seed the same spread of sizes and of hard cases.

Every size is at least 2, but in the strategies named `thin_...` or given `thin=True`. Those, and
the ones named `edge_...`, each serve one light check, so that an answer which fails only there
loses little. They hold some everyday answers too, so that a trivial function earns nothing.
Where one gives a dict of several kinds of case, its check runs each kind, so none is left to luck.
"""

import functools
import itertools

import numpy as np
import solution
from hypothesis import strategies as st
from scipy.linalg import block_diag, hadamard
from scipy.special import expit

SMALL = 10_000  # data divided by this shows a constant of 1e-12 beside a sum of squares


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


def sizes_of(rng, count, most, thin):
    """Sizes from 2 to `most`. With `thin`, one of them is 1, and now and then all are."""
    sizes = rng.integers(2, most + 1, count)
    if thin:
        sizes[rng.integers(count) if rng.random() < 0.85 else slice(None)] = 1
    return sizes


def labels_from(rng, log_odds):
    return (rng.random(len(log_odds)) < expit(log_odds)) * 1.0


# 1. Entropy and thresholds. The trees are in tree_strategies.py.


def counts(least_classes=2):
    """Counts with no empty class."""
    small = st.lists(st.integers(1, 9), min_size=least_classes, max_size=4)
    large = st.lists(st.integers(1, 5000), min_size=4, max_size=9)
    return (small | large).map(lambda numbers: np.array(numbers, float))


@st.composite
def counts_with_zeros(draw):
    zeros = [0.0] * draw(st.integers(1, 2))
    return np.array(draw(st.permutations([*draw(counts(least_classes=1)), *zeros])))


@seeded
def tables(rng):
    """Tables with no empty cell."""
    if rng.random() < 0.3:
        return whole(rng, 1, 500, rng.integers(3, 7, 2))
    return whole(rng, 1, 6, pick(rng, (2, 2), (2, 2), (3, 2), (2, 3), (5, 2)))


@seeded
def sparse_tables(rng):
    """Tables with empty cells, rows and columns."""
    shape = pick(rng, (2, 2), (2, 2), (3, 2), (3, 2), (2, 3), (4, 3))
    table = whole(rng, 1, 6, shape)
    row, column = rng.integers(shape)
    table[pick(rng, np.s_[row, column], np.s_[row, :], np.s_[:, column])] = 0
    return table if table.any() else None


@seeded
def thin_tables(rng):
    """Tables with a single row or column."""
    return whole(rng, 1, 9, sizes_of(rng, 2, 3, thin=True))


@seeded
def readings(rng, repeats):
    """The values of a continuous attribute: ascending and distinct, or shuffled with repeats."""
    distinct = rng.choice(np.arange(-5.0, 13), rng.integers(3, 7), replace=False)
    distinct /= pick(rng, 1, 1, 4, 100_000)
    if not repeats:
        return np.sort(distinct)
    return rng.permutation([*distinct, *rng.choice(distinct, rng.integers(3))])


@seeded
def labelled_readings(rng, tied):
    """(values, y) where the best threshold is one of several, or else wins clearly."""
    n = pick(rng, 3, 4, 5, 6, 8) if tied else pick(rng, 3, 3, 4, 5, 6, 8, 12, 16, 24)
    values, y = whole(rng, -2, n, n) / pick(rng, 1, 1, 4), whole(rng, 0, 1, n)
    if len(set(values)) < 3:
        return None
    gains = np.array(
        [
            solution.information_gain(solution.count_table(values > threshold, y))
            for threshold in solution.candidate_thresholds(values)
        ]
    )
    equal, close = (np.sum(gains > gains.max() - gap) for gap in (1e-12, 1e-4))
    return (values, y) if equal == close and (equal > 1) == tied and gains.max() > 1e-4 else None


@seeded
def thin_readings(rng):
    """(values, y) with a single candidate threshold."""
    n = rng.integers(2, 6)
    values, y = rng.choice(whole(rng, -5, 9, 2), n), whole(rng, 0, 1, n)
    gain = solution.information_gain(solution.count_table(values, y))
    return (values, y) if gain > 1e-4 else None


@seeded
def edge_readings(rng):
    """(values, y) where no split gains anything."""
    values = rng.choice(np.arange(1.0, 20), 3, replace=False)
    return {
        "equal labels": (values, np.full(3, whole(rng, 0, 1))),
        "both labels at each value": (np.tile(values, 2), np.repeat([0.0, 1.0], 3)),
    }


# 2. Regression


@seeded
def points(rng, large=False):
    n = rng.integers(1000, 1500) if large else rng.integers(2, 7)
    if large:
        x = rng.normal(2, 3, n)
        return x, rng.normal() * x + rng.normal(5, 2, n)
    x, y = whole(rng, -3, 6, n) / pick(rng, 1, 1, 2), whole(rng, -5, 9, n) / pick(rng, 1, 1, 2)
    slopes = abs(np.cov(x, y)[0, 1]) > 1e-9
    return (x, y) if slopes and x.sum() and y.sum() else None


@seeded
def edge_points(rng):
    """Points whose line is level, or whose sums are zero, or that lie very close together."""
    if (case := points.__wrapped__(rng)) is None:
        return None
    x, y = case
    return {
        "flat": (x, np.full(len(x), y[0])),
        "zero": (x, np.zeros(len(x))),
        "no trend": (x[0] + np.arange(3), y[[0, 1, 0]]),
        "centred": (np.r_[x, -x.sum()], np.r_[y, -y.sum()]),
        "small": (x / SMALL, y / SMALL),
    }


@seeded
def noisy_lines(rng, large=False, sigma=None):
    """(x, y, a, b, sigma). No single density underflows, but a large sample's product does."""
    a, b = float(whole(rng, -3, 3)), float(whole(rng, -4, 4))
    sigma = sigma or pick(rng, 0.25, 0.5, 2.0, 3.0, 10.0)
    if large:
        x = rng.normal(size=rng.integers(2000, 3000))
        return x, a * x + b + rng.normal(0, sigma + 1, len(x)), a, b, sigma
    x = whole(rng, -3, 5, rng.integers(2, 6))
    errors = whole(rng, -3, 3, len(x))
    return (x, a * x + b + errors, a, b, sigma) if np.ptp(x) and errors.any() else None


@seeded
def edge_lines(rng):
    """(x, y, a, b, sigma) with no error at all, with one value of x, or with a tiny sigma."""
    if (case := noisy_lines.__wrapped__(rng, sigma=pick(rng, 2.0, 3.0))) is None:
        return None
    x, y, a, b, sigma = case
    return {
        "exact": (x, a * x + b, a, b, sigma),
        "one x": (np.zeros(len(x)), y - a * x, a, b, sigma),
        "small": (x / SMALL, y / SMALL, a, b / SMALL, sigma / SMALL),
    }


@seeded
def designs(rng, large=False, square=False, thin=False):
    """(X, y), so well conditioned that inverting X'X is as good as any other method."""
    if large:
        X = rng.normal(1, 1, (rng.integers(100, 200), rng.integers(5, 9)))
        return X, X @ rng.normal(size=X.shape[1]) + rng.normal(3, 1, len(X))
    d = 1 if thin else pick(rng, 2, 2, 3)
    n = d if square else d + rng.integers(0 if thin else 1, 4)
    X, y = whole(rng, -2, 3, (n, d)), whole(rng, -4, 6, n) / pick(rng, 1, 1, 2)
    return (X, y) if np.linalg.svd(X, compute_uv=False).min() > 0.5 and y.any() else None


@seeded
def edge_designs(rng):
    """(X, y) where y is zero or the same throughout, or all the data is small."""
    if (case := designs.__wrapped__(rng)) is None:
        return None
    X, y = case
    return {
        "zero": (X, np.zeros(len(y))),
        "flat": (X, np.full(len(y), y.max())),
        "small": (X / SMALL, y / SMALL),
    }


def nameable(X, lam):
    """Keeping X'X + lam invertible lets that mistake be named, whatever solver it is made with."""
    return np.linalg.cond(X.T @ X + lam) < 1000


@seeded
def wide_designs(rng):
    """(X, y) with more columns than rows."""
    n = pick(rng, 2, 2, 3)
    X, y = whole(rng, -2, 3, (n, n + 1)), whole(rng, 1, 6, n)
    return (X, y) if nameable(X, 1) else None


@seeded
def thin_ridges(rng):
    """(X, y, lam) with a single row or column."""
    n, d = sizes_of(rng, 2, 3, thin=True)
    X, y, lam = whole(rng, -2, 3, (n, d)), whole(rng, 1, 6, n), pick(rng, *PENALTIES)
    return (X, y, lam) if X.any() and nameable(X, lam) else None


@seeded
def edge_ridges(rng):
    """(X, y, lam) where y or a column is zero, a column is twice another, or all is small."""
    if (case := designs.__wrapped__(rng)) is None:
        return None
    (X, y), lam = case, pick(rng, *PENALTIES)
    zero, twice = (np.column_stack([X[:, 0], x]) for x in (np.zeros(len(X)), 2 * X[:, 0]))
    if not all(nameable(M, lam) for M in (X, zero, twice)):
        return None
    return {
        "zero": (X, np.zeros(len(y)), lam),
        "empty column": (zero, y, lam),
        "proportional": (twice, y, lam),
        "small": (X / SMALL, y / SMALL, lam / SMALL**2),
    }


ROTATIONS = [np.eye(1), np.array([[0.6, -0.8], [0.8, 0.6]]), hadamard(4) / 2]


@seeded
def orthonormal_designs(rng, large=False, thin=False):
    """(X, y), where no least-squares weight is zero."""
    if large:
        X = np.linalg.qr(rng.normal(size=(rng.integers(60, 120), rng.integers(10, 20)))).Q
        return X, rng.normal(0, 4, len(X))
    Q = block_diag(*(pick(rng, *ROTATIONS) for _ in range(rng.integers(1, 3))))
    columns = rng.permutation(len(Q))[: 1 if thin else rng.integers(2, 4)]
    X, y = rng.permutation(Q)[:, columns], whole(rng, -6, 6, len(Q))
    return (X, y) if (thin or len(X) > 1) and np.abs(X.T @ y).min() > 0.01 else None


@seeded
def edge_lassos(rng):
    """(X, y, lam) with least-squares weights of exactly zero, and of exactly half of lam."""
    X, lam = rng.permutation(pick(rng, np.eye(4), hadamard(4) / 2))[:, :3], pick(rng, 1.0, 2.0, 4.0)
    # Adding 0 turns -0 into 0, which is what a student expects to read.
    y = X @ rng.permutation([0, lam / 2, lam + whole(rng, 1, 4)]) * pick(rng, 1, -1) + 0
    return {
        "penalised": (X, y, lam),
        "unpenalised": (X, y, 0.0),
        "zero": (X, np.zeros(4), lam),
        "small": (X, y / SMALL, lam / SMALL),
    }


PENALTIES = [2.0, 0.5, 1.0, 3.0, 5.0, 10.0]
penalties = st.sampled_from(PENALTIES)


# 3. Networks


@seeded
def step_functions(rng, most_breaks, thin=False):
    """(breaks, levels), with no break at zero and a jump at every break."""
    k = 1 if thin else rng.integers(2, most_breaks + 1)
    breaks = np.sort(rng.choice(np.arange(-3.0 - k, 5 + k), k, replace=False))
    levels = whole(rng, -4, 6, k + 1) / pick(rng, 1, 1, 2)
    usual = breaks.all() and np.diff(levels).all()
    return (breaks / pick(rng, 1, 1, 4, 64), levels) if usual else None


@seeded
def edge_steps(rng):
    """(breaks, levels), with a break at zero, and a break at which the level stays the same."""
    if (case := step_functions.__wrapped__(rng, most_breaks=3)) is None:
        return None
    breaks, levels = case
    flat = rng.integers(len(breaks))
    levels[flat] = levels[flat + 1]
    return (breaks - rng.choice(breaks), levels) if np.ptp(levels) else None


@seeded
def weights(rng, most=3, thin=False):
    """(W1, w2) in halves, so that sums of products are exact in any order."""
    return layer_weights(rng, *sizes_of(rng, 2, most, thin))


def layer_weights(rng, H, d):
    return whole(rng, -3, 3, (H, d + 1)) / pick(rng, 1, 2), whole(rng, -2, 3, H + 1)


@seeded
def networks(rng, kinds, at_zero=False, thin=False):
    """Arguments of network_output. With at_zero, a threshold unit gets an input of exactly 0."""
    hidden, output = pick(rng, *kinds)
    H, d, n = sizes_of(rng, 3, 3, thin)
    W1, w2 = layer_weights(rng, H, d)
    X = whole(rng, -2, 2, (n, d)) / pick(rng, 1, 2)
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
    """(t, y): labels of both kinds, and probabilities of label 1."""
    n = n or rng.integers(2, 6)
    t = rng.permutation([0.0, 1.0, *whole(rng, 0, 1, n - 2)])
    return t, rng.choice([0.02, 0.1, 0.2, 0.25, 0.4, 0.5, 0.7, 0.9, 0.98], n)


@seeded
def edge_predictions(rng):
    """(t, y) where all the labels are the same."""
    t, y = predictions.__wrapped__(rng)
    return np.full(len(t), t[0]), y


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
def overlapping_classes(rng, barely=False, thin=False):
    """(X, y). Newton's method is done in 9 steps, and with `barely` it needs more than 5."""
    if barely:
        X = rng.normal(size=(100, 2)).round(2)
        y = labels_from(rng, rng.normal() + X @ rng.normal(0, 3, 2))
    else:
        d = 1 if thin else pick(rng, 2, 2, 2, 3)
        X = whole(rng, -2, 3, (rng.integers(2 * d + 2, 4 * d + 4), d))
        y = labels_from(rng, X @ rng.normal(0, 0.7, d))
    case = if_well_behaved(X, y, slow_steps=5 if barely else 1)
    return case if case and np.abs(solution.logistic_irls(X, y)).min() > 1e-3 else None


@seeded
def edge_classes(rng):
    """(X, y) with each row again under the other label, as it is or negated.

    That makes every weight zero, or the bias alone.
    """
    X, y = whole(rng, -2, 3, (4, 2)), whole(rng, 0, 1, 4)
    no_bias = if_well_behaved(np.vstack([X, 0 - X]), np.r_[y, 1 - y], slow_steps=1)
    no_weights = np.vstack([X, X]), np.r_[y, 1 - y]
    if no_bias is None or newton_path(*no_weights, 1) is None:
        return None
    return {"no bias": no_bias, "no weights": no_weights}


def if_well_behaved(X, y, slow_steps):
    """(X, y), if Newton's method needs more than `slow_steps` and any sound rule stops it well."""
    path = newton_path(X, y, 10)
    if path is None:
        return None
    error = np.abs(path - path[-1]).max(axis=1)
    # A loose rule, such as a rise in log likelihood of under 1e-4, may stop after any short step.
    if np.any((error[:-1] < 0.03) & (error[1:] > 5e-5)):
        return None
    return (X, y) if error[9] < 1e-9 and error[slow_steps] > 0.01 else None


@seeded
def ascents(rng, iterations, large=False, thin=False):
    """(X, y, step, iterations), with a step so short that rounding errors do not grow.

    The shortest step looks like convergence to a loop that stops when the weights barely move.
    """
    if large:
        X = rng.normal(size=(rng.integers(8, 14), rng.integers(2, 4))).round(2)
        y, step = labels_from(rng, X[:, 0] + 0.5), pick(rng, 0.002, 0.005, 1e-8)
    else:
        X = whole(rng, -2, 3, (rng.integers(2, 6), 1 if thin else rng.integers(2, 4)))
        y, step = whole(rng, 0, 1, len(X)), pick(rng, 0.01, 0.1, 0.25, 0.5)
    greatest_curvature = np.linalg.norm(solution.with_bias(X), 2) ** 2 / 4
    gradient = (y - 0.5) @ solution.with_bias(X)
    if not np.ptp(y) or not gradient.any() or step * greatest_curvature > 1:
        return None
    return X, y, step, pick(rng, *iterations)


@seeded
def edge_ascents(rng):
    """(X, y, step, iterations) with no update, with one label only, or with a gradient of zero."""
    if (case := ascents.__wrapped__(rng, iterations=[2, 3])) is None:
        return None
    X, y, step, iterations = case
    return {
        "no update": (X, y, step, 0),
        "one label": (X, np.full(len(y), y[0]), step, iterations),
        "no gradient": (X[[0, 0]], np.array([0.0, 1.0]), step, iterations),
    }


@seeded
def linear_rules(rng, on_boundary, thin=False):
    """(w, X) in eighths, so that a row is either exactly on the boundary or well clear of it."""
    d, n = sizes_of(rng, 2, 3, thin)
    w = whole(rng, -3, 3, d + 1) / pick(rng, 1, 2, 8)
    X = whole(rng, -3, 3, (n if thin else n + rng.integers(4), d))
    if not w[1:].any():
        return None
    sides = set(np.sign(solution.with_bias(X) @ w))
    return (w, X) if (sides == {-1, 0, 1} if on_boundary else 0 not in sides) else None


@seeded
def edge_rules(rng):
    """(w, X) with rows on the boundary, or with no weight but the bias, which may be zero too."""
    while (case := linear_rules.__wrapped__(rng, on_boundary=True)) is None:
        pass
    w, X = case
    return pick(rng, w, w, w, np.r_[w[0], np.zeros(len(w) - 1)]), X


@seeded
def gaussian_classes(rng, shared, d=None):
    """Arguments of gnb_classify. Labels show a wrong formula only near the boundary, so the
    test rows are the nearest on each side that rounding cannot move, and one from anywhere."""
    d, sizes = d or pick(rng, 2, 2, 2, 3), rng.choice([2, 3, 4, 6], 2)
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
    return X, y, pool[rng.permutation(rows)], shared


@seeded
def thin_classes(rng):
    """Arguments of gnb_classify with a single feature, a single test row, or both."""
    d, m = sizes_of(rng, 2, 3, thin=True)
    while (case := gaussian_classes.__wrapped__(rng, pick(rng, False, True), d)) is None:
        pass
    X, y, XTest, shared = case
    return X, y, XTest[:m], shared


@seeded
def distant_classes(rng):
    """Arguments of gnb_classify on which a slip in the estimates changes no label."""
    d = rng.integers(2, 4)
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
def bernoulli_models(rng, large=False, thin=False):
    """(prior, theta). In a large one, a product over the features overflows or underflows."""
    prior = pick(rng, 0.1, 0.25, 0.4, 0.5, 0.7, 0.8)
    if large:
        rare_and_common = rng.uniform([[0.001], [0.3]], [[0.3], [0.999]], (2, 2000))
        return prior, rng.permutation(rare_and_common)
    d = 1 if thin else rng.integers(2, 5)
    return prior, rng.choice([0.1, 0.2, 0.25, 0.4, 0.5, 0.7, 0.9], (2, d))


@seeded
def edge_models(rng):
    """(prior, theta) with a probability close to 0 or 1, and a feature that tells nothing."""
    prior, theta = bernoulli_models.__wrapped__(rng)
    theta[1, -1] = theta[0, -1]
    low, high = theta.copy(), theta.copy()
    low[:, 0], high[:, 0] = rng.permutation([1e-8, 0.5]), rng.permutation([1 - 1e-8, 0.5])
    return {"low": (prior, low), "high": (prior, high), "prior": (pick(rng, 1e-8, 1 - 1e-8), theta)}
