"""Inputs for regression."""

import numpy as np
from hypothesis import strategies as st
from scipy.linalg import block_diag, hadamard
from strategies import SMALL, pick, seeded, sizes_of, whole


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
        "small and unpenalised": (X / SMALL, y / SMALL, 0.0),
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
        "just past the threshold": (X, y / SMALL, 2 * (abs(y @ X).max() - 0.005) / SMALL),
    }


PENALTIES = [2.0, 0.5, 1.0, 3.0, 5.0, 10.0]
penalties = st.sampled_from(PENALTIES)
