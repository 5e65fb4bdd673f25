"""Inputs for entropy, information gain and thresholds."""

import numpy as np
import solution
from hypothesis import strategies as st
from strategies import pick, seeded, sizes_of, whole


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
