"""The inputs of the checks.

Small cases are made of round numbers, since a student reads the smallest one that fails. Large
cases grow from a drawn seed, and are built so that every one shows what its check looks for. Joint
tables grow from a seed too: Hypothesis favours simple draws, and seldom reaches their far corners.

Every size is at least 2, and so is every class of a training set, but in the strategies named
`thin_...`. Those, and the ones named `edge_...` or `rare_...`, serve light checks, so that an
answer which fails only there loses little.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
import solution
from hypothesis import assume
from hypothesis import strategies as st

T = TypeVar("T")
Array = np.ndarray
Model = tuple[Array, float, Array]  # D, p, X
Split = tuple[Array, Array, Array, Array]  # XTrain, yTrain, XTest, yTest
Curve = tuple[Array, Array, Array, Array, list[int]]  # a split, and sizes
Ranking = tuple[Array, list[str], int, int]  # D, vocabulary, y, k

probabilities = st.sampled_from([0.5, 0.1, 0.2, 0.25, 0.3, 0.4, 0.6, 0.7, 0.75, 0.8, 0.9, 0.95])
extreme_probabilities = st.sampled_from([1e-6, 2e-6, 3e-6, 5e-6, 0.999998, 0.999999])


def seeded(build: Callable[[np.random.Generator], T]) -> st.SearchStrategy[T]:
    return st.integers(0, 2**32).map(np.random.default_rng).map(build)


def whole_numbers(top: int, *shape: int) -> st.SearchStrategy[Array]:
    """Arrays of numbers from 0 to `top`. One draw of bytes is far quicker than one an entry."""
    size = int(np.prod(shape))
    return st.binary(min_size=size, max_size=size).map(
        lambda raw: np.frombuffer(raw, np.uint8).reshape(shape).astype(float) % (top + 1)
    )


@seeded
def rare_events(rng: np.random.Generator) -> tuple[float, float, float]:
    """P(A), P(B | A) and P(B | not A), where P(B) is tiny and the posterior is not."""
    power = rng.choice([6, 14])
    p_a, if_not_a = (float(f"{digit}e-{power}") for digit in rng.integers(1, 6, 2))
    return p_a, int(rng.integers(1, 10)) / 10, if_not_a


# Joint tables


def distribution(rng: np.random.Generator, size: int, parts: int = 10) -> Array:
    """Positive probabilities, in multiples of 1 / parts."""
    cuts = np.sort(rng.choice(np.arange(1, parts), size - 1, replace=False))
    return np.asarray(np.diff([0, *cuts, parts]) / parts)


def transfer(rng: np.random.Generator, size: int) -> Array:
    """A way to move probability among values: often between the last two, which loops miss."""
    pair = np.r_[np.zeros(size - 2), 1, -1]
    ways = [pair, rng.permutation(pair)]
    if size > 2:
        ways.append(np.r_[0.5, -1, 0.5, np.zeros(size - 3)])  # keeps the mean: no correlation
    return np.array(ways[rng.integers(len(ways))])


def made_dependent(rng: np.random.Generator, P: Array, slightly: float) -> Array:
    """The table with a few entries changed, slightly or as far as can be, and the same margins."""
    change = np.outer(transfer(rng, P.shape[0]), transfer(rng, P.shape[1]))
    room = P[change < 0].min()
    return np.asarray(P + change * (room if room > 0.015 and rng.random() < 0.5 else slightly))


def tidy(P: Array) -> Array:
    return np.asarray(np.abs(P.round(10)))


def pair_table(rng: np.random.Generator, parts: int) -> Array:
    """P[a, b]: independent to rounding, or off by at least 0.002."""
    P = np.outer(*(distribution(rng, size, parts) for size in rng.integers(2, 5, 2)))
    return tidy(P if rng.random() < 0.35 else made_dependent(rng, P, slightly=0.002))


def triple_table(rng: np.random.Generator, parts: int) -> Array:
    """P[a, b, c]: independent given every value of C, or missing by over 0.001.

    A dependent layer has probability 0.4 or more. So the miss is that large even for those who
    compare P(a, b, c) P(c) with P(a, c) P(b, c), where it shrinks by P(c) squared.
    """
    sizes, layers = rng.integers(2, 4, 2), rng.choice([2, 3, 3])
    # A or B sometimes has one distribution for all the layers, and so is independent of C.
    p_a, p_b = (
        [distribution(rng, size, parts) for _ in range(rng.choice([1, layers, layers]))]
        for size in sizes
    )
    given_c = [np.outer(p_a[c % len(p_a)], p_b[c % len(p_b)]) for c in range(layers)]
    kind = rng.random()
    if kind < 0.1:  # two dependent layers that cancel, so that A and B alone are independent
        change = 0.008 * np.outer(*(transfer(rng, size) for size in sizes))
        return tidy(np.dstack([given_c[0] + change, given_c[0] - change]) / 2)
    if kind < 0.6:
        given_c[-1] = made_dependent(rng, given_c[-1], slightly=0.008)
    P = np.dstack(given_c) * np.sort(distribution(rng, layers, parts))
    return tidy(rng.permutation(P, axis=2))


# Quarters are exact in binary and tenths are not. Having both tells `==` from other mistakes, and
# a check of quarters alone gives it some credit.
pair_tables = seeded(lambda rng: pair_table(rng, rng.choice([4, 10, 10])))
triple_tables = seeded(lambda rng: triple_table(rng, rng.choice([4, 10, 10])))
exact_pair_tables = seeded(lambda rng: pair_table(rng, 4))
exact_triple_tables = seeded(lambda rng: triple_table(rng, 4))


@seeded
def conditions(rng: np.random.Generator) -> tuple[Array, int]:
    """P[a, b] and a value of A."""
    rows, columns = int(rng.integers(2, 5)), int(rng.integers(2, 6))
    P = distribution(rng, rows * columns, parts=100).reshape(rows, columns)
    return P, int(rng.integers(rows))


@seeded
def rare_conditions(rng: np.random.Generator) -> tuple[Array, int]:
    """P[a, b] and a value of A so rare that the other row alone sums to 1, but for rounding."""
    columns, a = int(rng.integers(2, 5)), int(rng.integers(2))
    rare = [float(f"{digit}e-14") for digit in rng.integers(1, 10, columns)]
    return np.insert([distribution(rng, columns)], a, rare, axis=0), a


# Samples

samples = st.integers(2, 12).flatmap(lambda n: whole_numbers(1, n)).filter(lambda x: np.ptp(x) > 0)
log_vectors = st.integers(2, 6).flatmap(lambda n: whole_numbers(9, n)).map(lambda x: 0 - x / 2)


@seeded
def edge_samples(rng: np.random.Generator) -> Array:
    """All zeros or all ones. Some have one exception, so that a trivial function earns nothing."""
    x = np.full(rng.integers(2, 10), float(rng.integers(2)))
    return np.append(x, 1 - x[0]) if rng.random() < 0.3 else x


@seeded
def long_samples(rng: np.random.Generator) -> Array:
    """Long enough that the likelihood underflows, and that neither count fits in a byte."""
    return (rng.random(rng.integers(2000, 3000)) < rng.uniform(0.25, 0.45)).astype(float)


@st.composite
def counts(draw: st.DrawFn) -> tuple[Array, int]:
    """k and n. No count is 0 or n."""
    n = draw(st.integers(3, 10))
    return draw(whole_numbers(n - 2, draw(st.integers(2, 5)))) + 1, n


@seeded
def edge_counts(rng: np.random.Generator) -> tuple[Array, int]:
    """k and n, where every count is 0, or every count is n, or there are some of each."""
    n, m = int(rng.integers(2, 10)), int(rng.integers(2, 5))
    k = [np.zeros(m), np.full(m, float(n)), np.array([0.0, n, rng.integers(1, n)])]
    return k[rng.integers(3)], n


@seeded
def many_counts(rng: np.random.Generator) -> tuple[Array, int]:
    """So many counts that the product of their probabilities underflows."""
    n = int(rng.integers(4, 7))
    return rng.integers(1, n, rng.integers(1000, 1200)).astype(float), n


@seeded
def many_trials(rng: np.random.Generator) -> tuple[Array, int, float]:
    """k, n and theta for which each coefficient overflows, and each probability underflows."""
    n = int(rng.integers(1200, 1500))
    return np.round(n * rng.uniform(0.4, 0.6, 2)), n, float(rng.choice([0.01, 0.02, 0.98]))


# Training sets


@st.composite
def labels(draw: st.DrawFn, most: int = 12) -> Array:
    """At least two of each class, in any proportion and order."""
    n = draw(st.integers(4, most))
    y = np.where(np.arange(n) < draw(st.integers(2, n - 2)), 1.0, 2.0)
    return y[np.argsort(draw(whole_numbers(255, n)), kind="stable")]


label_pairs = st.integers(2, 8).flatmap(lambda n: whole_numbers(1, 2, n)).map(lambda y: (*y + 1,))


@st.composite
def corpora(draw: st.DrawFn) -> tuple[Array, Array]:
    """XTrain and yTrain: tall or wide, often with an empty document."""
    y = draw(labels(most=7))
    return draw(whole_numbers(1, len(y), draw(st.integers(2, 8)))), y


@seeded
def thin_corpora(rng: np.random.Generator) -> tuple[Array, Array]:
    """XTrain and yTrain with a class of one document, or a vocabulary of one word."""
    shapes = [(1, 2, 2), (2, 1, 3), (1, 1, 2), (1, 1, 3), (2, 3, 1), (2, 2, 1), (1, 2, 1)]
    first, second, V = shapes[rng.integers(len(shapes))]
    y = rng.permutation(np.repeat([1.0, 2.0], [first, second]))
    return rng.integers(0, 2, (len(y), V)).astype(float), y


@seeded
def large_corpora(rng: np.random.Generator) -> tuple[Array, Array]:
    """Classes too large to count in a byte, with a word in no document and one in all."""
    sizes = rng.permutation([rng.integers(300, 400), rng.integers(1500, 1600)])
    y = rng.permutation(np.repeat([1.0, 2.0], sizes))
    X = rng.random((len(y), 3)) < rng.permutation([0, 0.4, 1])
    return X.astype(float), y


# Classifiers


def margins(D: Array, p: float, X: Array) -> Array:
    """The log odds of class 1 for each document. Near zero, either label is right."""
    first, second = solution.log_joint(D, p, X).T
    return np.asarray(first - second)


def either_way_round(draw: st.DrawFn, D: Array, p: float, X: Array) -> Model:
    return (D[::-1].copy(), round(1 - p, 10), X) if draw(st.booleans()) else (D, p, X)


ODD_HUNDREDTHS = np.array([0.25, 0.75, 0.01, 0.03, 0.05, 0.15, 0.37, 0.45, 0.61, 0.85, 0.93, 0.99])


@st.composite
def models(draw: st.DrawFn) -> Model:
    """Small classifiers that never tie, even with the prior or the absent words left out.

    One class has tenths and the other odd hundredths, and the odds of the prior are a ratio of
    odd numbers. So the two products never hold the same power of two.
    """
    V, m = draw(st.integers(2, 5)), draw(st.integers(2, 8))
    tenths = (draw(whole_numbers(8, V)) + 1) / 10
    hundredths = ODD_HUNDREDTHS[draw(whole_numbers(11, V)).astype(int)]
    p = draw(st.sampled_from([0.5, 0.3, 0.7, 0.45, 0.25, 0.75, 0.1, 0.9, 0.95, 0.99, 0.01]))
    return either_way_round(draw, np.array([tenths, hundredths]), p, draw(whole_numbers(1, m, V)))


@seeded
def thin_models(rng: np.random.Generator) -> Model:
    """One word, one document, or both. As in `models`, the classes never tie."""
    V, m = [(1, 2), (1, 3), (2, 1), (3, 1), (1, 1)][rng.integers(5)]
    D = np.array([rng.integers(1, 10, V) / 10, rng.choice(ODD_HUNDREDTHS, V)])
    X = rng.integers(0, 2, (m, V)).astype(float)
    return rng.permutation(D), float(rng.choice([0.5, 0.3, 0.7, 0.45])), X


@seeded
def long_models(rng: np.random.Generator) -> Model:
    """Both products underflow. Two documents fall just on each side of the boundary."""
    V = int(rng.integers(1600, 2000))
    common = rng.uniform(0.1, 0.6, V)
    D = (common + rng.uniform(-0.02, 0.02, (2, V))).round(3)
    p = float(rng.choice([0.2, 0.3, 0.7, 0.8]))
    X = (rng.random((200, V)) < common).astype(float)
    margin = margins(D, p, X)
    nearest = [np.argsort(np.where(side > 0.05, side, np.inf))[:2] for side in (margin, -margin)]
    return D, p, X[rng.permutation(np.concatenate(nearest))]


@st.composite
def rare_word_models(draw: st.DrawFn) -> Model:
    """A word of probability near 1e-12 just outweighs the prior, unless it is padded or clipped."""
    ratio, common = draw(st.integers(3, 9)), draw(probabilities)
    D = np.array([[float(f"{ratio}e-12"), common], [1e-12, common]])
    p = round(1 / (1 + 0.8 * ratio), 2)
    X = np.column_stack([[1, 0], draw(whole_numbers(1, 2))])
    return either_way_round(draw, D, p, X)


@st.composite
def tied_models(draw: st.DrawFn) -> Model:
    """Two words that mirror each other: a document with both, or with neither, is a tie."""
    first, second = draw(st.lists(probabilities, min_size=2, max_size=2, unique=True))
    X = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
    return np.array([[first, second], [second, first]]), 0.5, X


# Training and test sets together


def has_ties(XTrain: Array, yTrain: Array, XTest: Array) -> bool:
    """Whether the training or the test error depends on how a tie is broken."""
    D, p = solution.NB_XGivenY(XTrain, yTrain), solution.NB_YPrior(yTrain)
    return bool(np.abs(margins(D, p, np.vstack([XTrain, XTest]))).min() < 1e-4)


@st.composite
def unfiltered_splits(draw: st.DrawFn) -> Split:
    """The first four training documents are two of each class. The test set has both classes."""
    n, m, V = draw(st.integers(5, 10)), draw(st.integers(2, 7)), draw(st.integers(2, 4))
    X, y = draw(whole_numbers(1, n + m, V)), draw(whole_numbers(1, n + m)) + 1
    y[2:4], y[-1] = 3 - y[:2], 3 - y[n]
    return X[:n], y[:n], X[n:], y[n:]


splits = unfiltered_splits().filter(lambda split: not has_ties(*split[:3]))


@st.composite
def edge_splits(draw: st.DrawFn) -> Split:
    """All the test documents are of one class."""
    XTrain, yTrain, XTest, yTest = draw(splits)
    return XTrain, yTrain, XTest, np.full(len(yTest), yTest[0])


@st.composite
def curves(draw: st.DrawFn) -> Curve:
    """A split, and increasing sizes, which need not be evenly spaced or reach the last row."""
    XTrain, yTrain, XTest, yTest = draw(unfiltered_splits())
    sizes = sorted(draw(st.sets(st.integers(4, len(yTrain)), min_size=2, max_size=4)))
    sizes = [m for m in sizes if not has_ties(XTrain[:m], yTrain[:m], XTest)]
    assume(len(sizes) > 1)
    return XTrain, yTrain, XTest, yTest, sizes


thin_curves = curves().map(lambda curve: (*curve[:4], curve[4][:1]))


@seeded
def long_splits(rng: np.random.Generator) -> Split:
    """Test documents with so many unseen words that both products underflow."""
    yTrain, yTest = np.array([1.0, 2, 2, 1, 1]), np.array([1.0, 2, 2, 1, 2])
    XTrain = rng.random((5, 400)) < 0.1
    # Each test document holds a training document and most of the unseen words. The last has the
    # other label, so that the test error is neither 0 nor that of always giving one class.
    XTest = XTrain | ((rng.random((5, 400)) < 0.7) & ~XTrain.any(axis=0))
    return XTrain.astype(float), yTrain, XTest.astype(float), yTest


# Word lists

WORDS = ["tax", "area", "man", "bank", "vote", "local", "euro"]


def all_differ(scores: Array) -> bool:
    return bool(np.all(np.diff(np.sort(scores)) > 1e-9))


@st.composite
def rankings(draw: st.DrawFn) -> Ranking:
    """No two words tie: by probability, by ratio, or by difference."""
    V = draw(st.integers(2, len(WORDS)))
    hundredths = st.lists(st.integers(1, 99), min_size=V, max_size=V, unique=True)
    D = np.array([draw(hundredths), draw(hundredths)]) / 100
    assume(all_differ(D[0] / D[1]) and all_differ(D[0] - D[1]))
    return D, WORDS[:V], draw(st.integers(1, 2)), V - draw(st.integers(0, V - 2))


@seeded
def thin_rankings(rng: np.random.Generator) -> Ranking:
    """A list of one word, sometimes from a vocabulary of one."""
    V = int(rng.choice([1, 3, 4]))
    D = rng.choice(np.arange(1, 100), (2, V), replace=False) / 100
    while not all_differ(D[0] / D[1]):
        D[0] = rng.permutation(D[0])
    return D, WORDS[:V], int(rng.integers(1, 3)), 1


@seeded
def rare_rankings(rng: np.random.Generator) -> Ranking:
    """A word of probability near 1e-12 just beats a common one, unless it is padded or clipped."""
    ratio, y = int(rng.integers(3, 9)), int(rng.integers(1, 3))
    own, other = [float(f"{ratio}e-12"), (2 * ratio - 1) / 20, (ratio + 1) / 10], [1e-12, 0.1, 0.1]
    D = rng.permutation(np.array([own, other] if y == 1 else [other, own]), axis=1)
    return D, WORDS[:3], y, int(rng.integers(2, 4))


@seeded
def long_rankings(rng: np.random.Generator) -> Ranking:
    """More words than a byte can index, with probabilities down to those of the full data.

    Some lists are nearly the whole vocabulary: a partial sort can happen to order a short one.
    """
    scale = np.geomspace(1e-6, 0.9, 300)
    # The factors are smaller than a step of the scale, and keep the ratios apart.
    factors = rng.permutation(np.linspace(0.97, 1, 300))
    D = np.array([rng.permutation(scale), rng.permutation(scale) * factors])
    vocabulary = [f"word{number}" for number in rng.permutation(300)]
    return D, vocabulary, int(rng.integers(1, 3)), int(rng.choice([20, 290, 290]))


@st.composite
def tied_rankings(draw: st.DrawFn) -> Ranking:
    """A ranking in which the last word's probabilities are the first's."""
    D, vocabulary, y, k = draw(rankings())
    return np.column_stack([D, D[:, 0]]), [*vocabulary, "twin"], y, k + 1
