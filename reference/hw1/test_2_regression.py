"""Section 2: least squares, its likelihood, ridge and the lasso."""

import numpy as np
import pytest
from hypothesis import given, settings
from regression_strategies import (
    designs,
    edge_designs,
    edge_lassos,
    edge_lines,
    edge_points,
    edge_ridges,
    noisy_lines,
    orthonormal_designs,
    penalties,
    points,
    thin_ridges,
    wide_designs,
)

from grader import check, expect


@check("2.1b", weight=3, public=True)
@settings(max_examples=28)
@given(sample=points())
def test_line(student, reference, sample):
    """The line through a few points"""
    expect(student.fit_line(*sample), reference.fit_line(*sample), atol=1e-9)


@check("2.1b", weight=2)
@settings(max_examples=4)
@given(sample=points(large=True))
def test_line_is_the_most_likely(student, reference, sample):
    """On a large sample, the line equals the matrix form and maximises the likelihood"""
    x, y = sample
    line = np.array(student.fit_line(x, y))
    expect(line, reference.least_squares(np.column_stack([x, np.ones(len(x))]), y), atol=1e-9)
    best = reference.gaussian_log_likelihood(x, y, *line, 1.0)
    for nudge in 0.01 * np.vstack([np.eye(2), -np.eye(2)]):
        nearby = reference.gaussian_log_likelihood(x, y, *(line + nudge), 1.0)
        assert nearby < best, "A line close to yours makes the sample more likely."


@check("2.1b", weight=2)
@settings(max_examples=20)
@given(sample=points())
def test_line_passes_through_the_centre(student, sample):
    """The line slopes the way the points do, and is level with them on average"""
    x, y = sample
    a, b = student.fit_line(x, y)
    why = "Compared below: the mean of the line's predictions."
    expect(a * x.mean() + b, y.mean(), atol=1e-8, why=why)
    trend = np.cov(x, y)[0, 1]
    assert abs(trend) < 1e-9 or a * trend > 0, "Your line does not slope the way the points do."


@check("2.1b", public=True)
@pytest.mark.parametrize("kind", ["flat", "zero", "no trend", "centred", "small"])
@settings(max_examples=3)
@given(cases=edge_points())
def test_line_at_the_edges(student, reference, cases, kind):
    """Level lines, sums of zero, and points that lie very close together"""
    sample = cases[kind]
    expect(student.fit_line(*sample), reference.fit_line(*sample), atol=1e-9)


@check("2.1c", weight=3, public=True)
@settings(max_examples=32)
@given(model=noisy_lines())
def test_likelihood(student, reference, model):
    """The log likelihood of a few points"""
    expected = reference.gaussian_log_likelihood(*model)
    expect(student.gaussian_log_likelihood(*model), expected, atol=1e-9)


@check("2.1c", weight=2, public=True)
@settings(max_examples=3)
@given(model=noisy_lines(large=True))
def test_likelihood_of_a_large_sample(student, reference, model):
    """The log likelihood of thousands of points"""
    expect(student.gaussian_log_likelihood(*model), reference.gaussian_log_likelihood(*model))


@check("2.1c", weight=2)
@settings(max_examples=15)
@given(model=noisy_lines(sigma=1.0))
def test_likelihood_falls_with_the_error(student, reference, model):
    """With sigma = 1, moving the line changes the log likelihood by the right amount"""
    x, y, a, b, sigma = model
    moved = (x, y, a, b + 1, sigma)
    expect(
        student.gaussian_log_likelihood(*model) - student.gaussian_log_likelihood(*moved),
        reference.gaussian_log_likelihood(*model) - reference.gaussian_log_likelihood(*moved),
        atol=1e-8,
        why="Compared below: how much the log likelihood falls when b grows by 1.",
    )


@check("2.1c", public=True)
@pytest.mark.parametrize("kind", ["exact", "one x", "small"])
@settings(max_examples=3)
@given(cases=edge_lines())
def test_likelihood_at_the_edges(student, reference, cases, kind):
    """Points exactly on the line, a single value of x, and a tiny sigma"""
    model = cases[kind]
    expected = reference.gaussian_log_likelihood(*model)
    expect(student.gaussian_log_likelihood(*model), expected, atol=1e-9)


@check("2.1e", weight=3, public=True)
@settings(max_examples=30)
@given(data=designs())
def test_least_squares(student, reference, data):
    """Least squares with more rows than columns"""
    expect(student.least_squares(*data), reference.least_squares(*data), atol=1e-9)


@check("2.1e", weight=2, public=True)
@settings(max_examples=4)
@given(data=designs(large=True))
def test_least_squares_on_a_large_sample(student, reference, data):
    """Least squares on a large sample"""
    expect(student.least_squares(*data), reference.least_squares(*data), atol=1e-9)


@check("2.1e", public=True)
@settings(max_examples=15)
@given(data=designs(square=True))
def test_exact_fit(student, reference, data):
    """Least squares where an exact fit exists"""
    expect(student.least_squares(*data), reference.least_squares(*data), atol=1e-9)


@check("2.1e", public=True)
@settings(max_examples=8)
@given(data=designs(thin=True))
def test_least_squares_on_one_column(student, reference, data):
    """Least squares with a single column, and perhaps a single row"""
    expect(student.least_squares(*data), reference.least_squares(*data), atol=1e-9)


@check("2.1e", public=True)
@pytest.mark.parametrize("kind", ["zero", "flat", "small"])
@settings(max_examples=3)
@given(cases=edge_designs())
def test_least_squares_at_the_edges(student, reference, cases, kind):
    """Least squares where y is zero or constant, or the data is very small"""
    data = cases[kind]
    expect(student.least_squares(*data), reference.least_squares(*data), atol=1e-9)


@check("2.2a", weight=3, public=True)
@settings(max_examples=30)
@given(data=designs(), lam=penalties)
def test_ridge(student, reference, data, lam):
    """Ridge regression"""
    expect(student.ridge(*data, lam), reference.ridge(*data, lam), atol=1e-9)


@check("2.2a", weight=2, public=True)
@settings(max_examples=15)
@given(data=wide_designs(), lam=penalties)
def test_ridge_with_dependent_columns(student, reference, data, lam):
    """Ridge regression with more columns than rows"""
    expect(student.ridge(*data, lam), reference.ridge(*data, lam), atol=1e-9)


@check("2.2a")
@settings(max_examples=15)
@given(data=orthonormal_designs(), lam=penalties)
def test_ridge_on_orthonormal_columns(student, data, lam):
    """Ridge regression with orthonormal columns"""
    X, y = data
    # The source's 2.2(c) has 1 / lam here, against its own 2.2(a).
    expect(student.ridge(X, y, lam), X.T @ y / (1 + lam), atol=1e-9)


@check("2.2a")
@settings(max_examples=3)
@given(data=designs(large=True))
def test_ridge_between_its_extremes(student, reference, data):
    """Ridge regression is least squares at lam = 0, and shrinks as lam grows"""
    X, y = data
    unpenalised = reference.least_squares(X, y)
    expect(student.ridge(X, y, 0.0), unpenalised, atol=1e-9)
    shrunk, size = (np.linalg.norm(X @ beta) for beta in (student.ridge(X, y, 100.0), unpenalised))
    assert shrunk < size - 1e-9, "A large penalty should pull the predictions towards zero."


@check("2.2a", public=True)
@settings(max_examples=8)
@given(problem=thin_ridges())
def test_ridge_on_thin_data(student, reference, problem):
    """Ridge regression with a single row or column"""
    expect(student.ridge(*problem), reference.ridge(*problem), atol=1e-9)


@check("2.2a", public=True)
@pytest.mark.parametrize(
    "kind", ["zero", "empty column", "proportional", "small", "small and unpenalised"]
)
@settings(max_examples=3)
@given(cases=edge_ridges())
def test_ridge_at_the_edges(student, reference, cases, kind):
    """Ridge regression with zeros, with proportional columns, or on very small data"""
    problem = cases[kind]
    expect(student.ridge(*problem), reference.ridge(*problem), atol=1e-9)


@check("2.2b", weight=3, public=True)
@settings(max_examples=35)
@given(data=orthonormal_designs(), lam=penalties)
def test_lasso(student, reference, data, lam):
    """The lasso on a few columns"""
    expected = reference.lasso_orthonormal(*data, lam)
    expect(student.lasso_orthonormal(*data, lam), expected, atol=1e-9)


@check("2.2b", weight=2, public=True)
@settings(max_examples=5)
@given(data=orthonormal_designs(large=True), lam=penalties)
def test_lasso_on_many_columns(student, reference, data, lam):
    """The lasso on many columns"""
    expected = reference.lasso_orthonormal(*data, lam)
    expect(student.lasso_orthonormal(*data, lam), expected, atol=1e-9)


@check("2.2b")
@settings(max_examples=15)
@given(data=orthonormal_designs())
def test_lasso_at_its_extremes(student, reference, data):
    """The lasso with no penalty, and with a very large one"""
    X, y = data
    expect(student.lasso_orthonormal(X, y, 0.0), reference.least_squares(X, y), atol=1e-9)
    expect(student.lasso_orthonormal(X, y, 1000.0), np.zeros(X.shape[1]), atol=1e-9)


@check("2.2b", public=True)
@settings(max_examples=6)
@given(data=orthonormal_designs(thin=True), lam=penalties)
def test_lasso_on_one_column(student, reference, data, lam):
    """The lasso on a single column"""
    expected = reference.lasso_orthonormal(*data, lam)
    expect(student.lasso_orthonormal(*data, lam), expected, atol=1e-9)


@check("2.2b", public=True)
@pytest.mark.parametrize(
    "kind", ["penalised", "unpenalised", "zero", "small", "just past the threshold"]
)
@settings(max_examples=3)
@given(cases=edge_lassos())
def test_lasso_at_the_edges(student, reference, cases, kind):
    """The lasso where a least-squares weight is exactly zero, or y is very small"""
    problem = cases[kind]
    expect(student.lasso_orthonormal(*problem), reference.lasso_orthonormal(*problem), atol=1e-11)
