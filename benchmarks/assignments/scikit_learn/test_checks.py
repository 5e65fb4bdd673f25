import numpy as np
import pytest

from grader import check, expect


def quadrants(count):
    X = np.random.default_rng(count).uniform(-1, 1, (count, 2))
    return X, (X[:, 0] * X[:, 1] > 0).astype(int)


@check("1")
@pytest.mark.parametrize("candidates", [[1, 39], [5, 39]])
def test_best_k(student, reference, candidates):
    """The better of two"""
    X, y = quadrants(60)
    expect(student.best_k(X, y, candidates), reference.best_k(X, y, candidates))


@check("2", random=True)
def test_accuracy(student):
    """At least 85% right on new points"""
    X, y = quadrants(600)
    assert np.mean(student.train(X[:400], y[:400]).predict(X[400:]) == y[400:]) >= 0.85
