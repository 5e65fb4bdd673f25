"""Known mistakes in entropy, information gain and thresholds."""

import numpy as np
import solution
from solution import count_table, entropy

from grader import mistake

LN2 = np.log(2)


def filled(table):
    return table[table.any(axis=1)]


def naive_entropy(counts):
    p = counts / counts.sum()
    return -np.sum(p * np.log2(p))


def gini(counts):
    return 1 - np.sum((counts / counts.sum()) ** 2)


def over_rows(impurity, table):
    return sum(row.sum() * impurity(row) for row in filled(table)) / table.sum()


@mistake("entropy", keeps=0.75)
def entropy_in_nats(counts):
    """This is in nats. The question asks for bits: check the base of your logarithm."""
    return entropy(counts) * LN2


@mistake("entropy", keeps=0.75)
def entropy_in_base_10(counts):
    """This is the entropy in base 10. The question asks for bits."""
    return entropy(counts) * np.log10(2)


@mistake("entropy", keeps=0.75)
def negative_entropy(counts):
    """The sign is wrong. An entropy is never below zero."""
    return -entropy(counts)


@mistake("entropy", keeps=0.75)
def log_of_an_empty_class(counts):
    """An empty class makes the result NaN, as 0 times the log of 0 is. What should such a class
    contribute?"""
    return naive_entropy(counts)


@mistake("entropy", keeps=0.75)
def empty_class_means_pure(counts):
    """This gives 0 as soon as one class is empty, though the others may still be mixed."""
    return entropy(counts) if counts.all() else 0.0


@mistake("entropy", keeps=0.5)
def counts_as_probabilities(counts):
    """This is what you get if the counts are treated as probabilities already."""
    return -counts[counts > 0] @ np.log2(counts[counts > 0])


@mistake("entropy", keeps=0.5)
def only_two_classes(counts):
    """This is what you get if only two classes are allowed for. There may be any number."""
    return entropy(np.array([counts[0], counts[1:].sum()]))


@only_two_classes.variant
def _(counts):
    p = counts[:2][counts[:2] > 0] / counts.sum()
    return -p @ np.log2(p)


@only_two_classes.variant
def _(counts):
    return entropy(counts[:2])


@mistake("entropy", keeps=0.75)
def entropy_padded(counts, padding=1e-6):
    """The result is slightly off, as with a small constant inside the log. Empty classes can be
    treated apart instead."""
    p = counts / counts.sum()
    return -p @ np.log2(p + padding)


for padding in (1e-7, 1e-5, 1e-4):
    entropy_padded.variant(lambda counts, padding=padding: entropy_padded(counts, padding))


@mistake("entropy", keeps=0.5)
def counts_as_labels(counts):
    """This is the entropy of the argument read as a list of labels. It already holds a count for
    each class."""
    return entropy(np.unique(counts, return_counts=True)[1] * 1.0)


@mistake("joint_entropy", keeps=0.75)
def joint_entropy_in_nats(table):
    """This is in nats. The question asks for bits: check the base of your logarithm."""
    return solution.joint_entropy(table) * LN2


@mistake("joint_entropy")
def joint_as_if_independent(table):
    """This is right only where the attribute and the class are independent."""
    return entropy(table.sum(axis=0)) + entropy(table.sum(axis=1))


@mistake("joint_entropy", keeps=0.75)
def log_of_an_empty_cell(table):
    """An empty cell makes the result NaN, as 0 times the log of 0 is. What should such a cell
    contribute?"""
    return naive_entropy(table)


@mistake("conditional_entropy", keeps=0.75)
def conditional_entropy_in_nats(table):
    """This is in nats. The question asks for bits: check the base of your logarithm."""
    return solution.conditional_entropy(table) * LN2


@mistake("conditional_entropy", keeps=0.5)
def conditioned_on_the_class(table):
    """This is the entropy of the attribute given the class. The question asks for the reverse."""
    return solution.conditional_entropy(table.T)


@mistake("conditional_entropy", keeps=0.5)
def rows_not_weighted(table):
    """This is what you get if every row has the same weight, however few examples it holds."""
    return np.mean([entropy(row) for row in filled(table)])


@rows_not_weighted.variant
def _(table):
    return sum(entropy(row) for row in filled(table)) / len(table)


@rows_not_weighted.variant
def _(table):
    return sum(entropy(row) for row in filled(table))


@mistake("conditional_entropy", keeps=0.5)
def rows_weighted_by_counts(table):
    """This grows with the number of examples. An entropy depends on their shares alone."""
    return solution.conditional_entropy(table) * table.sum()


@mistake("conditional_entropy", keeps=0.75)
def empty_row_divides_by_zero(table):
    """A row with no examples makes the result NaN, as 0 / 0 is. What should such a row
    contribute?"""
    return solution.conditional_entropy(table) if table.any(axis=1).all() else np.nan


@mistake("information_gain", keeps=0.75)
def gain_in_nats(table):
    """This is in nats. The question asks for bits: check the base of your logarithm."""
    return solution.information_gain(table) * LN2


@mistake("information_gain", keeps=0.75)
def negative_gain(table):
    """The sign is wrong. Knowing an attribute never adds to the uncertainty, on average."""
    return -solution.information_gain(table)


@mistake("information_gain", keeps=0.5)
def children_not_weighted(table):
    """This is what you get if every child of the split has the same weight, however few examples it
    holds."""
    return entropy(table.sum(axis=0)) - rows_not_weighted(table)


@children_not_weighted.variant
def _(table):
    return entropy(table.sum(axis=0)) - sum(map(entropy, filled(table))) / len(table)


@children_not_weighted.variant
def _(table):
    return entropy(table.sum(axis=0)) - sum(map(entropy, filled(table)))


@mistake("information_gain", keeps=0.75)
def gain_mixes_the_axes(table):
    """This is what you get if one term takes the rows as the classes, and the other the columns."""
    return entropy(table.sum(axis=1)) - solution.conditional_entropy(table)


@gain_mixes_the_axes.variant
def _(table):
    return entropy(table.sum(axis=0)) - solution.conditional_entropy(table.T)


@mistake("information_gain")
def gain_from_the_joint_entropy(table):
    """This is what you get by starting from the entropy of the whole table. What is uncertain
    before the split?"""
    return solution.joint_entropy(table) - solution.conditional_entropy(table)


@mistake("information_gain")
def entropy_left_as_gain(table):
    """This is the uncertainty that is left after the split, not what the split gains."""
    return solution.conditional_entropy(table)


@mistake("information_gain", keeps=0.75)
def sum_without_a_dimension(table):
    """This goes wrong on a table with one row. In Octave, sum of a single row adds along that
    row, unless it is given a dimension."""
    return solution.information_gain(table) if len(table) > 1 else -entropy(table[0])


@mistake("information_gain", keeps=0.5)
def gain_in_gini(table):
    """This is the gain in the Gini index. The question asks about entropy."""
    return gini(table.sum(axis=0)) - over_rows(gini, table)


@mistake("information_gain", keeps=0.5)
def gain_of_two_branches(table):
    """This is what you get if only the first two rows count as branches. An attribute may have any
    number of values."""
    left = sum(row.sum() * entropy(row) for row in filled(table[:2])) / table.sum()
    return entropy(table.sum(axis=0)) - left


def midpoints(values):
    return (values[:-1] + values[1:]) / 2


@mistake("candidate_thresholds", keeps=0.75)
def thresholds_between_equal_values(values):
    """A repeated value gives a threshold of its own here, but nothing can split equal values."""
    return midpoints(np.sort(values))


@thresholds_between_equal_values.variant
def _(values):
    return np.unique(midpoints(np.sort(values)))


@mistake("candidate_thresholds", keeps=0.5)
def values_not_sorted(values):
    """These are the thresholds that you get if the values are not put in ascending order."""
    return midpoints(values)


@values_not_sorted.variant
def _(values):
    return midpoints(np.array(list(dict.fromkeys(values))))


@values_not_sorted.variant
def _(values):
    return midpoints(np.array(list(set(values))))


@mistake("candidate_thresholds")
def thresholds_on_the_values(values):
    """These thresholds are the values themselves. Each should be in the centre of its range."""
    return np.unique(values)[:-1]


@thresholds_on_the_values.variant
def _(values):
    return np.unique(values)[1:]


@thresholds_on_the_values.variant
def _(values):
    return np.unique(values)


@mistake("candidate_thresholds", keeps=0.75)
def thresholds_rounded_down(values):
    """These are the thresholds rounded down to whole numbers, as integer division would give."""
    return np.floor(solution.candidate_thresholds(values))


@mistake("candidate_thresholds", keeps=0.75)
def thresholds_rounded(values):
    """These are rounded to a few decimal places. Values can lie closer together than that."""
    return solution.candidate_thresholds(values).round(4)


@mistake("candidate_thresholds", keeps=0.5)
def half_gaps_as_thresholds(values):
    """These are distances between values, not places on their scale."""
    return np.diff(np.unique(values)) / 2


def scored(values, y, gain=solution.information_gain):
    """(threshold, gain) for each candidate."""
    thresholds = solution.candidate_thresholds(values)
    return [(t, gain(count_table(values > t, y))) for t in thresholds]


def best(options):
    return max(options, key=lambda option: option[1])


@mistake("best_threshold", keeps=0.75)
def gain_before_threshold(values, y):
    """The two results are in the wrong order. The threshold comes first."""
    return solution.best_threshold(values, y)[::-1]


@mistake("best_threshold", keeps=0.5)
def position_as_threshold(values, y):
    """This is the position of the best threshold among the candidates, not its value."""
    gains = [gain for _, gain in scored(values, y)]
    return np.argmax(gains), max(gains)


@position_as_threshold.variant
def _(values, y):
    position, gain = position_as_threshold(values, y)
    return position + 1, gain


@mistake("best_threshold", keeps=0.75)
def no_threshold_without_gain(values, y, start=0):
    """Where no split gains anything, this threshold is not a candidate. One of them is still the
    best."""
    return best([(start, 0), *scored(values, y)])


for start in (None, -1):
    no_threshold_without_gain.variant(
        lambda values, y, start=start: no_threshold_without_gain(values, y, start)
    )


@mistake("best_threshold", keeps=0.75)
def last_threshold_not_tried(values, y):
    """This is the best of all the candidates but the highest. That one can win too."""
    options = scored(values, y)
    return best(options[:-1] or options)


@mistake("best_threshold", keeps=0.5)
def labels_left_unsorted(values, y):
    """This is the answer for the values in sorted order and the labels in their old order. Each
    label belongs to its value."""
    return solution.best_threshold(np.sort(values), y)


@labels_left_unsorted.variant
def _(values, y):
    return best(scored(np.sort(values), y)[::-1])


@mistake("best_threshold", keeps=0.5)
def sides_not_weighted(values, y):
    """This is what you get if both sides of a split have the same weight, however few examples one
    holds."""
    return best(scored(values, y, children_not_weighted))


@sides_not_weighted.variant
def _(values, y):
    return best(scored(values, y, children_not_weighted)[::-1])


@mistake("best_threshold", keeps=0.5)
def entropy_left_by_the_threshold(values, y):
    """The second result is the uncertainty left after the split, not what the split gains."""
    threshold, _ = solution.best_threshold(values, y)
    return threshold, solution.conditional_entropy(count_table(values > threshold, y))
