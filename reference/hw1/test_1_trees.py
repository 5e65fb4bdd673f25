"""Section 1: entropy, information gain, thresholds and ID3."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from information_strategies import (
    counts,
    counts_with_zeros,
    edge_readings,
    labelled_readings,
    readings,
    sparse_tables,
    tables,
    thin_readings,
    thin_tables,
)
from solution import count_table
from tree_strategies import (
    close_calls,
    deep_trees,
    edge_trees,
    near_ties,
    padded_trees,
    parities,
    small_trees,
    thin_trees,
    training_rows,
)

from grader import check, expect

WEATHER = np.array([[30.0, 53.0], [32.0, 16.0]])
TRAFFIC = np.array([[37.0, 27.0], [25.0, 42.0]])
BITS = 5e-7  # lets log2(p + 1e-8) pass, the usual guard against an empty class


@check("1.1", weight=2, public=True)
@settings(max_examples=35)
@given(counts=counts())
def test_entropy(student, reference, counts):
    """Entropy with any number of classes"""
    expect(student.entropy(counts), reference.entropy(counts), atol=BITS)


@check("1.1", weight=3, public=True)
@settings(max_examples=30)
@given(counts=counts_with_zeros())
def test_entropy_with_empty_classes(student, reference, counts):
    """Entropy where a class is empty"""
    expect(student.entropy(counts), reference.entropy(counts), atol=BITS)


@check("1.1")
@pytest.mark.parametrize(
    ("counts", "bits"),
    [
        (WEATHER.sum(axis=0), 0.998),
        (WEATHER[0], 0.944),
        (WEATHER[1], 0.918),
        (TRAFFIC[0], 0.982),
        (TRAFFIC[1], 0.953),
    ],
)
def test_entropy_of_the_accidents(student, counts, bits):
    """The entropies in the accident data"""
    expect(student.entropy(counts), bits, atol=5e-4)


@check("1.1")
@settings(max_examples=20)
@given(counts=counts())
def test_entropy_measures_uncertainty(student, counts):
    """Entropy depends on the shares alone, and is greatest when they are equal"""
    bits = student.entropy(counts)
    why = "Reversing the classes and doubling every count should change nothing."
    expect(student.entropy(2 * counts[::-1]), bits, why=why)
    most = student.entropy(np.ones(len(counts)))
    assert 0 < bits <= most + BITS, "Entropy should be positive here, and highest for equal counts."
    assert most < student.entropy(np.ones(len(counts) + 1)), "One more class adds uncertainty."


@check("1.1", public=True)
@settings(max_examples=5)
@given(count=st.integers(1, 99).map(float))
def test_entropy_of_one_class(student, count):
    """A single class leaves no uncertainty, where two leave some"""
    expect(student.entropy(np.array([count])), 0.0, atol=BITS)
    assert student.entropy(np.array([count, count + 1])) > 0.1, "Two classes leave uncertainty."


@check("1.1.2", weight=3, public=True)
@settings(max_examples=45)
@given(table=tables() | sparse_tables())
def test_joint_entropy(student, reference, table):
    """Joint entropy"""
    expect(student.joint_entropy(table), reference.joint_entropy(table), atol=BITS)


@check("1.1.2", weight=2, public=True)
@settings(max_examples=30)
@given(table=tables())
def test_conditional_entropy(student, reference, table):
    """Conditional entropy"""
    expect(student.conditional_entropy(table), reference.conditional_entropy(table), atol=BITS)


@check("1.1.2", weight=2, public=True)
@settings(max_examples=35)
@given(table=sparse_tables())
def test_conditional_entropy_with_empty_cells(student, reference, table):
    """Conditional entropy where cells, rows or columns are empty"""
    expect(student.conditional_entropy(table), reference.conditional_entropy(table), atol=BITS)


@check("1.1.2")
@settings(max_examples=20)
@given(table=tables())
def test_chain_rule(student, reference, table):
    """Conditional entropy obeys the chain rule"""
    expected = reference.joint_entropy(table) - reference.entropy(table.sum(axis=1))
    expect(student.conditional_entropy(table), expected, atol=BITS)


@check("1.1.2", public=True)
@settings(max_examples=10)
@given(table=thin_tables())
def test_conditional_entropy_of_thin_tables(student, reference, table):
    """Conditional entropy of a table with a single row or column"""
    expect(student.conditional_entropy(table), reference.conditional_entropy(table), atol=BITS)


@check("1.2.2", weight=2, public=True)
@settings(max_examples=40)
@given(table=tables())
def test_gain(student, reference, table):
    """Information gain"""
    expect(student.information_gain(table), reference.information_gain(table), atol=BITS)


@check("1.2.2", weight=2, public=True)
@settings(max_examples=35)
@given(table=sparse_tables())
def test_gain_with_empty_cells(student, reference, table):
    """Information gain where cells, rows or columns are empty"""
    expect(student.information_gain(table), reference.information_gain(table), atol=BITS)


@check("1.2.2")
@pytest.mark.parametrize(("table", "bits"), [(WEATHER, 0.064), (TRAFFIC, 0.031)])
def test_gain_of_weather_and_traffic(student, table, bits):
    """IG(Weather) is about 0.064 and IG(Traffic) about 0.031"""
    # The source subtracts rounded terms. The exact IG(Weather), 0.063436, must pass.
    expect(student.information_gain(table), bits, atol=6e-4)


@check("1.2.2")
@settings(max_examples=20)
@given(table=tables())
def test_identities_of_the_gain(student, reference, table):
    """The gain is symmetric, and obeys the other two identities of 1.1"""
    gain, joint = student.information_gain(table), reference.joint_entropy(table)
    marginals = reference.entropy(table.sum(axis=0)) + reference.entropy(table.sum(axis=1))
    conditionals = reference.conditional_entropy(table) + reference.conditional_entropy(table.T)
    expect(gain, marginals - joint, atol=BITS)
    expect(gain, joint - conditionals, atol=BITS)
    expect(student.information_gain(table.T), gain, atol=BITS)


@check("1.2.2")
@settings(max_examples=15)
@given(table=tables())
def test_gain_measures_dependence(student, table):
    """An independent attribute gains nothing, and one that settles the class gains most"""
    classes = table.sum(axis=0)
    why = "The attribute in this table is independent of the class."
    expect(student.information_gain(np.outer([1.0, 2.0], classes)), 0.0, atol=BITS, why=why)
    blurred, sharp = (
        student.information_gain((np.eye(len(classes)) * k + 1) * classes) for k in (1, 9)
    )
    why = "The more an attribute says about the class, the more it gains."
    assert blurred > BITS and sharp > blurred + BITS, why


@check("1.2.2", public=True)
@settings(max_examples=10)
@given(table=thin_tables())
def test_gain_of_thin_tables(student, table):
    """A table with a single row or column has no gain, where a larger one can"""
    expect(student.information_gain(table), 0.0, atol=BITS)
    telling = np.array([[10 * table.sum(), table[0, 0]], [table[-1, -1], 10 * table.sum()]])
    assert student.information_gain(telling) > 0.1, "This attribute says much about the class."


@check("1.2.3", public=True)
@settings(max_examples=20)
@given(values=readings(repeats=False))
def test_candidates_of_sorted_values(student, reference, values):
    """Candidate thresholds for distinct values in ascending order"""
    expect(student.candidate_thresholds(values), reference.candidate_thresholds(values), atol=1e-12)


@check("1.2.3", weight=2, public=True)
@settings(max_examples=40)
@given(values=readings(repeats=True))
def test_candidates(student, reference, values):
    """Candidate thresholds for values in any order, with repeats"""
    expect(student.candidate_thresholds(values), reference.candidate_thresholds(values), atol=1e-12)


@check("1.2.3", weight=3, public=True)
@settings(max_examples=55)
@given(sample=labelled_readings(tied=False))
def test_best_threshold(student, reference, sample):
    """The best threshold and its gain"""
    expect(student.best_threshold(*sample), reference.best_threshold(*sample), atol=BITS)


@check("1.2.3", ties=True)
@settings(max_examples=20)
@given(sample=labelled_readings(tied=True))
def test_tied_thresholds(student, reference, sample):
    """One of several equally good thresholds"""
    values, y = sample
    threshold, gain = student.best_threshold(values, y)
    candidates = reference.candidate_thresholds(values)
    gains = np.array([reference.information_gain(count_table(values > t, y)) for t in candidates])
    tied = candidates[gains >= gains.max() - 1e-9]
    nearest = tied[np.argmin(np.abs(tied - threshold))]
    expect((threshold, gain), (nearest, gains.max()), atol=BITS, why="Any tied threshold will do.")


@check("1.2.3", public=True)
@settings(max_examples=8)
@given(sample=thin_readings())
def test_single_candidate(student, reference, sample):
    """The best threshold where there is a single candidate"""
    expect(student.best_threshold(*sample), reference.best_threshold(*sample), atol=BITS)


@check("1.2.3", public=True, ties=True)
@pytest.mark.parametrize("kind", ["equal labels", "both labels at each value"])
@settings(max_examples=4)
@given(cases=edge_readings())
def test_thresholds_without_gain(student, reference, cases, kind):
    """A candidate is chosen even where no split gains anything"""
    values, y = cases[kind]
    threshold, gain = student.best_threshold(values, y)
    candidates = reference.candidate_thresholds(values)
    nearest = candidates[np.argmin(np.abs(candidates - threshold))]
    expect((threshold, gain), (nearest, 0.0), atol=BITS, why="Any candidate will do.")


@check("1.2.4", weight=3, public=True)
@settings(max_examples=40)
@given(data=small_trees())
def test_small_trees(student, reference, data):
    """Small trees, on rows and values that are not in the training set too"""
    expect(student.tree_classify(*data), reference.tree_classify(*data))


@check("1.2.4", weight=2, public=True)
@settings(max_examples=30)
@given(data=deep_trees())
def test_deep_trees(student, reference, data):
    """Deeper trees, where the choice of attribute at each node shows"""
    expect(student.tree_classify(*data), reference.tree_classify(*data))


@check("1.2.4", public=True)
@settings(max_examples=24)
@given(data=close_calls() | near_ties())
def test_close_calls(student, reference, data):
    """Attributes whose gains are close"""
    expect(student.tree_classify(*data), reference.tree_classify(*data))


@check("1.2.4", weight=2, public=True)
@settings(max_examples=20)
@given(data=training_rows())
def test_training_rows(student, reference, data):
    """The labels of the training rows themselves"""
    expect(student.tree_classify(*data), reference.tree_classify(*data))


@check("1.2.4", public=True)
@settings(max_examples=10)
@given(data=parities())
def test_zero_gain(student, reference, data):
    """The tree grows on where no attribute has any gain"""
    expect(student.tree_classify(*data), reference.tree_classify(*data))


@check("1.2.4")
@settings(max_examples=20)
@given(pair=padded_trees())
def test_useless_attributes(student, reference, pair):
    """A constant or repeated attribute changes no label"""
    plain, padded = pair
    expect(student.tree_classify(*padded), reference.tree_classify(*plain))


@check("1.2.4", public=True)
@settings(max_examples=12)
@given(data=thin_trees())
def test_thin_trees(student, reference, data):
    """A single attribute, test row or training row"""
    expect(student.tree_classify(*data), reference.tree_classify(*data))


@check("1.2.4", public=True)
@pytest.mark.parametrize("kind", ["equal labels", "equal rows", "odd one out"])
@settings(max_examples=4)
@given(cases=edge_trees())
def test_trees_with_little_to_split(student, reference, cases, kind):
    """Training sets whose labels, or rows, are all the same or nearly so"""
    data = cases[kind]
    expect(student.tree_classify(*data), reference.tree_classify(*data))
