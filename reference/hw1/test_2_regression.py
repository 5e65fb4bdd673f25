"""Section 2: least squares, its likelihood, ridge and the lasso."""

import numpy as np
from hypothesis import given, settings
from strategies import designs, noisy_lines, orthonormal_designs, penalties, points, wide_designs

from grader import check, expect


@check("2.1b", weight=4, public=True)
@settings(max_examples=40)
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


@check("2.1c", weight=4, public=True)
@settings(max_examples=40)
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


@check("2.1e", weight=4, public=True)
@settings(max_examples=40)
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


@check("2.1e", weight=2, public=True)
@settings(max_examples=20)
@given(data=designs(square=True))
def test_exact_fit(student, reference, data):
    """Least squares where an exact fit exists"""
    expect(student.least_squares(*data), reference.least_squares(*data), atol=1e-9)


@check("2.2a", weight=3, public=True)
@settings(max_examples=40)
@given(data=designs(), lam=penalties)
def test_ridge(student, reference, data, lam):
    """Ridge regression"""
    expect(student.ridge(*data, lam), reference.ridge(*data, lam), atol=1e-9)


@check("2.2a", weight=2, public=True)
@settings(max_examples=20)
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


@check("2.2a", weight=2)
@settings(max_examples=3)
@given(data=designs(large=True))
def test_ridge_between_its_extremes(student, reference, data):
    """Ridge regression is least squares at lam = 0, and shrinks as lam grows"""
    X, y = data
    unpenalised = reference.least_squares(X, y)
    expect(student.ridge(X, y, 0.0), unpenalised, atol=1e-9)
    shrunk, size = (np.linalg.norm(X @ beta) for beta in (student.ridge(X, y, 100.0), unpenalised))
    assert shrunk < size - 1e-9, "A large penalty should pull the predictions towards zero."


@check("2.2b", weight=4, public=True)
@settings(max_examples=50)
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


@check("2.2b", weight=2)
@settings(max_examples=15)
@given(data=orthonormal_designs())
def test_lasso_at_its_extremes(student, reference, data):
    """The lasso with no penalty, and with a very large one"""
    X, y = data
    expect(student.lasso_orthonormal(X, y, 0.0), reference.least_squares(X, y), atol=1e-9)
    expect(student.lasso_orthonormal(X, y, 1000.0), np.zeros(X.shape[1]), atol=1e-9)
