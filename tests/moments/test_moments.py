import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import check, expect

samples = st.lists(st.integers(-9, 9), min_size=1, max_size=6).map(lambda x: np.array(x, float))
few = settings(max_examples=20)


@check("total")
@few
@given(x=samples)
def test_total(student, reference, x):
    """Sums"""
    expect(student.total(x), reference.total(x))


@check("1", weight=3)
@few
@given(x=samples)
def test_mean(student, reference, x):
    """Means"""
    expect(student.mean(x), reference.mean(x), atol=1e-12)


@check("1")
def test_mean_of_the_example(student):
    """The worked example"""
    secret_of_the_check = 2
    assert student.mean(np.array([1.0, 3.0])) == secret_of_the_check


@check("2", weight=2)
@few
@given(x=samples)
def test_variance(student, reference, x):
    """Variances"""
    expect(student.variance(x), reference.variance(x), atol=1e-12)


@check("2")
def test_variance_of_the_example(student):
    """The worked example"""
    expect(student.variance(np.array([1.0, 5.0])), 4.0)


@check("3")
@few
@given(x=samples)
def test_summary(student, reference, x):
    """Both at once"""
    expect(student.summary(x), reference.summary(x), atol=1e-12)


@check("4")
@few
@given(x=samples)
def test_largest(student, reference, x):
    """Largest entries"""
    expect(student.largest(x), reference.largest(x))


@check("4", hidden=True)
def test_largest_of_a_secret(student):
    """A title that is secret too"""
    expect(student.largest(np.array([31337.0, 1.0])), 31337.0)
