"""What `verify` says of checks that cannot fail, or that fail by chance."""

import re

import pytest
from classroom import TRUST, grader
from recipes import asking, assignment

pytestmark = pytest.mark.slow
SOLUTION = """
import numpy as np

def halved(x):
    return x / 2

def answer():
    return "42"

def coin(count):
    return np.random.default_rng().integers(2, size=count)
"""
CHECKS = """
X = np.array([1.0, 5.0])

@check("halved")
@pytest.mark.parametrize("x", [X, 3 * X])
def test_values(student, x):
    expect(student.halved(x), x / 2)

@check("halved")
def test_shape(student):
    assert student.halved(X).shape == (2,)

@check("halved")
def test_it_does_not_raise(student):
    student.halved(X[:0])

@check("halved", in_place=True)
def test_kept(student):
    student.halved(x := X.copy())
    expect(x, X)

@check("halved")
def test_dtype(student):
    assert student.halved(X).dtype == float

@check("halved", exact=True)
def test_exact_dtype(student):
    assert student.halved(X).dtype == float

@check("halved")
def test_with_itself(student):
    expect(student.halved(X), student.halved(X))

@check("answer")
def test_answer(student):
    assert student.answer() == "42"

@check("coin", random=True)
def test_roomy(student):
    expect(student.coin(2000).mean(), 0.5, atol=0.1)

@check("coin", random=True)
def test_narrow(student):
    expect(student.coin(2000).mean(), 0.5, atol=0.018)
"""


def test_only_the_faulty_checks_are_reported():
    files = {"assignment.toml": asking("halved", "answer", "coin"), "test_it.py": CHECKS}
    done = grader("verify", assignment(files | {"solution.py": SOLUTION}), *TRUST)
    report = " ".join(done.stdout.split())
    assert done.returncode == 1, done.stderr
    assert re.findall(r"::(\w+) passes every wrong", report) == [
        "test_dtype",
        "test_with_itself",
    ]
    assert re.findall(r"::(\w+) fails solution.py on \d+ of 100 runs", report) == ["test_narrow"]
    assert "answer, if it always" not in report
