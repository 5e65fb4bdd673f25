"""Known mistakes in ID3. Each is one change to `id3`, under each way of breaking ties."""

import functools
import itertools

import numpy as np
from solution import entropy, information_gain

from grader import mistake


def tree_mistake(wrong):
    """Like `mistake`, with a variant for the first or last tied attribute and either tied class."""
    known = mistake("tree_classify")(wrong)
    _default, *others = itertools.product([False, True], [0, 1])
    for last, tied_label in others:
        known.variant(functools.partial(wrong, last=last, tied_label=tied_label))
    return known


# The variants grow nearly the same trees, so they share their scores.
@functools.lru_cache(maxsize=20_000)
def score(criterion, x, y):
    pairs = list(zip(x, y, strict=True))
    table = np.array([[pairs.count((value, c)) for c in (0, 1)] for value in set(x)], float)
    return round(criterion(table), 9)


def id3(
    X,
    y,
    XTest,
    last=False,
    tied_label=0,
    criterion=information_gain,
    scores_from_root=False,
    least_gain=-np.inf,
    most_depth=np.inf,
    unseen=lambda majority: majority,
    mixed_leaf=lambda majority, labels: majority,
):
    """A right tree, until an option is changed."""

    def label(row, here, depth):
        ones = 2 * y[here].sum()
        majority = tied_label if ones == len(here) else int(ones > len(here))
        varying = [j for j, x in enumerate(X[here].T.tolist()) if len(set(x)) > 1]
        if ones in (0, 2 * len(here)) or depth == most_depth:
            return majority
        if not varying:
            return mixed_leaf(majority, y[here])
        rows = slice(None) if scores_from_root else here
        gains = {j: score(criterion, tuple(X[rows, j]), tuple(y[rows])) for j in varying}
        best = max(reversed(gains) if last else gains, key=gains.get)
        if gains[best] <= least_gain:
            return majority
        below = here[X[here, best] == row[best]]
        return label(row, below, depth + 1) if len(below) else unseen(majority)

    return np.array([label(row, np.arange(len(y)), 0) for row in XTest])


def least_gain_first(table):
    return -information_gain(table)


def no_preference(table):
    return 1


def gini_gain(table):
    return np.sum(table**2 / table.sum(axis=1, keepdims=True)) / table.sum()


def gain_ratio(table):
    return information_gain(table) / entropy(table.sum(axis=1))


def unweighted_gain(table):
    return -np.mean([entropy(row) for row in table])


@tree_mistake
def stops_at_zero_gain(*data, **ties):
    """This tree stops where no attribute has any gain. Two attributes together still might."""
    return id3(*data, **ties, least_gain=0)


@tree_mistake
def only_one_split(*data, **ties):
    """This tree splits once and stops. Its children should be split too."""
    return id3(*data, **ties, most_depth=1)


@tree_mistake
def splits_on_the_least_gain(*data, **ties):
    """This tree splits on the attribute that tells least about the label."""
    return id3(*data, **ties, criterion=least_gain_first)


@tree_mistake
def splits_in_column_order(*data, **ties):
    """This tree takes the attributes in the order of the columns, whatever their gains."""
    return id3(*data, **ties, criterion=no_preference)


@tree_mistake
def splits_by_gini(*data, **ties):
    """This tree chooses its attributes by the Gini index, which ID3 does not use."""
    return id3(*data, **ties, criterion=gini_gain)


@tree_mistake
def splits_by_gain_ratio(*data, **ties):
    """This tree chooses its attributes by the gain ratio of C4.5, which ID3 does not use."""
    return id3(*data, **ties, criterion=gain_ratio)


@tree_mistake
def branches_not_weighted(*data, **ties):
    """In choosing an attribute, every branch has the same weight, however few examples it has."""
    return id3(*data, **ties, criterion=unweighted_gain)


@tree_mistake
def gains_from_the_root(*data, **ties):
    """Every node ranks the attributes on the whole training set, not on its own examples."""
    return id3(*data, **ties, scores_from_root=True)


@tree_mistake
def unseen_value_gets_0(*data, **ties):
    """A value that a node has not seen always gets label 0 here, whatever the node's examples."""
    return id3(*data, **ties, unseen=lambda majority: 0)


@tree_mistake
def unseen_value_gets_1(*data, **ties):
    """A value that a node has not seen always gets label 1 here, whatever the node's examples."""
    return id3(*data, **ties, unseen=lambda majority: 1)


@tree_mistake
def unseen_value_gets_the_overall_majority(X, y, XTest, last=False, tied_label=0):
    """A value that a node has not seen gets the majority of all examples, not of that node's."""
    overall = tied_label if y.mean() == 0.5 else round(y.mean())
    return id3(X, y, XTest, last, tied_label, unseen=lambda majority: overall)


@tree_mistake
def mixed_leaf_gets_its_first_label(*data, **ties):
    """Where equal rows have different labels, this gives the first of them, not the majority."""
    return id3(*data, **ties, mixed_leaf=lambda majority, labels: int(labels[0]))
