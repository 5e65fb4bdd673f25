"""Inputs for networks and their losses."""

import itertools

import numpy as np
import solution
from hypothesis import strategies as st
from strategies import pick, seeded, sizes_of, whole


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
