"""Known mistakes in ID3. Each is one change to `id3`, under each way of breaking ties."""

import functools
import itertools
import math

import numpy as np

from grader import mistake


def tree_mistake(*, keeps=0):
    """Like `mistake`, with a variant for the first or last tied attribute and either tied class."""

    def declare(wrong):
        known = mistake("tree_classify", keeps=keeps)(wrong)
        _default, *others = itertools.product([False, True], [0, 1])
        for ties in others:
            known.variant(lambda *data, ties=ties: wrong(*data, last=ties[0], tied_label=ties[1]))
        return known

    return declare


# Ways to score a split, from a list of the branches' counts. They call nothing in the solution,
# where a student's function may stand in, so their scores can be cached.


def bits(counts):
    return sum(k * math.log2(sum(counts) / k) for k in counts if k) / sum(counts)


def gain(branches):
    classes = [sum(counts) for counts in zip(*branches, strict=True)]
    return bits(classes) - sum(sum(counts) * bits(counts) for counts in branches) / sum(classes)


def least_gain_first(branches):
    return -gain(branches)


def no_preference(branches):
    return 1


def gini_gain(branches):
    return sum(k * k / sum(counts) for counts in branches for k in counts)


def gain_ratio(branches):
    return gain(branches) / bits([sum(counts) for counts in branches])


def unweighted_gain(branches):
    return -sum(map(bits, branches)) / len(branches)


@functools.lru_cache(maxsize=20_000)
def score(criterion, x, y):
    pairs = list(zip(x, y, strict=True))
    return round(criterion([[pairs.count((value, c)) for c in (0, 1)] for value in set(x)]), 9)


def id3(
    X,
    y,
    XTest,
    last=False,
    tied_label=0,
    criterion=gain,
    scores_from_root=False,
    least_gain=-np.inf,
    most_depth=np.inf,
    unseen=lambda majority: majority,
    mixed_leaf=lambda majority, labels: majority,
):
    """A right tree, until an option is changed."""

    everyone = list(zip(X.tolist(), y.tolist(), strict=True))

    @functools.cache
    def node(path):
        """(label, attribute or None, its values) after a path of (attribute, value) pairs."""
        here = [(row, c) for row, c in everyone if all(row[j] == value for j, value in path)]
        rows, labels = zip(*here, strict=True)
        columns, ones = list(zip(*rows, strict=True)), 2 * sum(labels)
        majority = tied_label if ones == len(here) else int(ones > len(here))
        varying = [j for j, x in enumerate(columns) if len(set(x)) > 1]
        if len(set(labels)) == 1 or len(path) == most_depth:
            return majority, None, ()
        if not varying:
            return mixed_leaf(majority, labels), None, ()
        xs, ys = (X.T, y) if scores_from_root else (columns, labels)
        gains = {j: score(criterion, tuple(xs[j]), tuple(ys)) for j in varying}
        best = max(reversed(gains) if last else gains, key=gains.get)
        return majority, best if gains[best] > least_gain else None, columns[best]

    def label(row, path=()):
        majority, j, values = node(path)
        if j is None:
            return majority
        return label(row, (*path, (j, row[j]))) if row[j] in values else unseen(majority)

    return np.array([label(row) for row in XTest.tolist()])


@tree_mistake(keeps=0.75)
def stops_at_zero_gain(*data, **ties):
    """These are the labels of a tree that stops where no attribute has any gain. Two attributes
    together still might."""
    return id3(*data, **ties, least_gain=0)


@tree_mistake()
def only_one_split(*data, **ties):
    """These are the labels of a tree with a single split. Its children should be split too."""
    return id3(*data, **ties, most_depth=1)


@tree_mistake(keeps=0.75)
def depth_limited(*data, **ties):
    """These are the labels of a tree that stops at a fixed depth. It should be grown fully."""
    return id3(*data, **ties, most_depth=10)


# Only the deepest trees reach these limits, so ties hardly matter.
for depth in (5, 6, 8):
    depth_limited.variant(lambda *data, depth=depth: id3(*data, most_depth=depth))


@tree_mistake(keeps=0.75)
def splits_on_the_least_gain(*data, **ties):
    """These are the labels of a tree that splits on the attribute that tells least."""
    return id3(*data, **ties, criterion=least_gain_first)


@tree_mistake(keeps=0.5)
def splits_in_column_order(*data, **ties):
    """These are the labels of a tree that takes the attributes in the order of the columns,
    whatever their gains."""
    return id3(*data, **ties, criterion=no_preference)


@tree_mistake(keeps=0.5)
def splits_by_gini(*data, **ties):
    """These are the labels of a tree that splits by the Gini index, which ID3 does not use."""
    return id3(*data, **ties, criterion=gini_gain)


@tree_mistake(keeps=0.5)
def splits_by_gain_ratio(*data, **ties):
    """These are the labels of a tree that splits by the gain ratio of C4.5, which ID3 does not
    use."""
    return id3(*data, **ties, criterion=gain_ratio)


@tree_mistake(keeps=0.5)
def branches_not_weighted(*data, **ties):
    """These are the labels of a tree whose gains give every branch the same weight, however few
    examples it has."""
    return id3(*data, **ties, criterion=unweighted_gain)


@tree_mistake(keeps=0.5)
def gains_from_the_root(*data, **ties):
    """These are the labels of a tree whose nodes rank the attributes on the whole training set.
    Each should use its own examples."""
    return id3(*data, **ties, scores_from_root=True)


@tree_mistake(keeps=0.75)
def unseen_value_gets_0(*data, **ties):
    """A value that a node has not seen always gets label 0 here, whatever the node's examples."""
    return id3(*data, **ties, unseen=lambda majority: 0)


@tree_mistake(keeps=0.75)
def unseen_value_gets_1(*data, **ties):
    """A value that a node has not seen always gets label 1 here, whatever the node's examples."""
    return id3(*data, **ties, unseen=lambda majority: 1)


@tree_mistake(keeps=0.75)
def unseen_value_gets_the_overall_majority(X, y, XTest, last=False, tied_label=0):
    """A value that a node has not seen gets the majority of all examples, not of that node's."""
    overall = tied_label if y.mean() == 0.5 else round(y.mean())
    return id3(X, y, XTest, last, tied_label, unseen=lambda majority: overall)


@tree_mistake(keeps=0.75)
def mixed_leaf_gets_its_first_label(*data, **ties):
    """Where equal rows have different labels, this gives the first of them, not the majority."""
    return id3(*data, **ties, mixed_leaf=lambda majority, labels: int(labels[0]))


@tree_mistake(keeps=0.75)
def attributes_used_up(X, y, XTest, last=False, tied_label=0):
    """These are the labels of a tree in which an attribute that one branch has used is lost to the
    others, as when they share one list."""
    unused = list(range(X.shape[1]))[:: -1 if last else 1]

    def grow(X, y, rows):
        labels = np.full(len(rows), tied_label if y.mean() == 0.5 else round(y.mean()))
        if np.ptp(y) and unused:
            best = max(unused, key=lambda j: score(gain, tuple(X[:, j]), tuple(y)))
            unused.remove(best)
            for value in np.unique(X[:, best]):
                train, test = X[:, best] == value, rows[:, best] == value
                labels[test] = grow(X[train], y[train], rows[test])
        return labels

    return grow(X, y, XTest)
