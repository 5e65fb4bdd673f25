"""Inputs for logistic regression and Naive Bayes."""

import numpy as np
import solution
from scipy.special import expit
from strategies import labels_from, pick, seeded, sizes_of, whole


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
    """(X, y, step, iterations) with no update, one label only, or a gradient that is or nears 0."""
    if (case := ascents.__wrapped__(rng, iterations=[2, 3])) is None:
        return None
    X, y, step, iterations = case
    return {
        "no update": (X, y, step, 0),
        "one label": (X, np.full(len(y), y[0]), step, iterations),
        "no gradient": (X[[0, 0]], np.array([0.0, 1.0]), step, iterations),
        "converging": (
            X[[0, 0, 0]],
            np.array([0.0, 1.0, 1.0]),
            round(0.5 / (1 + X[0] @ X[0]), 3),
            60,
        ),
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
