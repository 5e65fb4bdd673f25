import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import check, expect

each_vector = pytest.mark.parametrize("x", [np.array([1.0, 4.0, -2.0]), np.array([3.0, 5.0])])


@check("echo")
@pytest.mark.parametrize("value", [(("a", "1"),), "word"])
def test_echo(student, reference, value):
    assert student.echo(value) == reference.echo(value)


@check("ends")
@each_vector
def test_first(student, x):
    """The first"""
    first, _ = student.ends(x)
    expect(first, x[0])


@check("ends")
@each_vector
def test_last(student, x):
    """The last"""
    expect(student.ends(x)[1], x[-1])


@check("names")
@pytest.mark.parametrize("count", [290, 291])
def test_names(student, reference, count):
    expect(student.names(count), reference.names(count))


@check("pairs")
@pytest.mark.parametrize("count", [1, 2])
def test_pairs(student, reference, count):
    expect(student.pairs(count), reference.pairs(count))


@check("squash")
@each_vector
def test_squash(student, reference, x):
    expect(student.squash(x), reference.squash(x))


@check("squash")
@each_vector
def test_squash_keeps_the_size(student, x):
    assert len(student.squash(x)) == len(x)


@check("scores")
@each_vector
def test_scores(student, reference, x):
    X = np.outer([1.0, 0.5, -1.0, 0.0], x) / 10
    expect(student.scores(X, x), reference.scores(X, x))


@check("spread")
@each_vector
def test_spread(student, x):
    """The highest less the lowest"""
    expect(student.highest(x) - student.lowest(x), np.ptp(x))


@check("spread")
@settings(max_examples=20)
@given(x=st.lists(st.integers(100, 999), min_size=40, max_size=60).map(np.float64))
def test_long(student, reference, x):
    expect(student.highest(x), reference.highest(x))


@check("axis")
@each_vector
def test_axis(student, reference, x):
    """A unit vector, of either sign"""
    expect(np.abs(student.axis(x)), np.abs(reference.axis(x)))


@check("fragile")
@pytest.mark.parametrize("x", [3.0, 4.0])
def test_fragile(student, x):
    assert {3.0: 3, 4.0: 4}[student.same(x)] == x
