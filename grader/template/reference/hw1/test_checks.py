"""The checks. Each is a pytest test, and its docstring is the title that students see."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from grader import check, expect

numbers = st.integers(-20, 20).map(lambda n: n / 2)  # easy to read in feedback
vectors = arrays(float, st.integers(2, 8), elements=numbers)
shapes = st.tuples(st.integers(2, 5), st.integers(1, 3))
matrices = arrays(float, shapes, elements=numbers, unique=True)  # so no column is constant


@check("1")
def test_worked_example(student):
    """The variance of 1, 3, 5 and 7"""
    expect(student.variance(np.array([1.0, 3.0, 5.0, 7.0])), 5.0)


@check("1", weight=3, public=True)  # public: students can run it at home, on other cases
@given(x=vectors)
def test_variance(student, reference, x):
    """The variance of short vectors"""
    # Where the answer is 0, rounding may leave the reference's at 1e-16. `atol` allows for that.
    expect(student.variance(x), reference.variance(x), atol=1e-9)


@check("2", weight=2, public=True)
@given(X=matrices)
def test_standardise(student, reference, X):
    """Small matrices"""
    expect(student.standardise(X), reference.standardise(X), atol=1e-9)


@check("2")
@given(X=matrices)
def test_columns_are_centred(student, X):
    """Each column of the result has mean 0"""
    means = student.standardise(X).mean(axis=0)
    assert np.allclose(means, 0), f"The means of the columns are {means}."
