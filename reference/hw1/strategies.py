"""What every `*_strategies.py` shares. Small inputs have round numbers, since students read them.

Inputs that must meet a condition are built from a drawn seed. That is quick, and gives every
seed the same spread of sizes and of hard cases.

Every size is at least 2, but in the strategies named `thin_...` or given `thin=True`. Those, and
the ones named `edge_...`, each serve one light check, so that an answer which fails only there
loses little. They hold some everyday answers too, so that a trivial function earns nothing.
Where one gives a dict of several kinds of case, its check runs each kind, so none is left to luck.
"""

import functools

import numpy as np
from hypothesis import strategies as st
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
