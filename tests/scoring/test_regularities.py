"""What the numbers alone say of a wrong function, in an assignment with no known mistake."""

from functools import cache

import pytest
from classroom import parts, score
from recipes import asking, assignment

SOLUTION = """
import numpy as np
def bits(x): return float(np.log2(x + 1).sum())
def running(x): return np.cumsum(x + 1)
def centred(A): return A - A.mean(axis=0) + 0.5
def ends(x): return x.min() - 1, x.max() + 2
"""
CHECKS = """
rng = np.random.default_rng(0)
VECTORS = [rng.integers(0, 9, n % 6 + 1).astype(float) for n in range(40)]
MATRICES = [rng.normal(size=(n % 4 + 1, n // 4 % 3 + 1)) for n in range(36)]
""" + "".join(
    f"""
@check("{name}")
@pytest.mark.parametrize("x", {inputs})
def test_{name}(student, reference, x):
    "It"
    expect(student.{name}(x), reference.{name}(x), atol=1e-12)
"""
    for name, inputs in {
        "bits": "VECTORS",
        "running": "VECTORS",
        "centred": "MATRICES",
        "ends": "VECTORS",
    }.items()
)


@cache
def homework():
    toml = asking("bits", "running", "centred", "ends")
    return assignment({"assignment.toml": toml, "solution.py": SOLUTION, "test_it.py": CHECKS})


def said(name, answer):
    parameter = "A" if name == "centred" else "x"
    code = f"right = {name}\ndef {name}({parameter}): return {answer}"
    question = score(code, homework(), [name])[name]
    assert question["status"] != "passed"
    return " ".join(parts(question, "text"))


@pytest.mark.parametrize(
    ("name", "answer", "sentence"),
    [
        ("bits", "-right(x)", "Every answer has the wrong sign."),
        ("bits", "right(x) / 2", "Every answer is 0.5 times the right one."),
        ("bits", "right(x) + 1", "Every answer is 1 too high."),
        ("bits", "np.log(x + 1).sum()", "logarithms were in base e and not base 2."),
        ("bits", "np.log2(x + 1).mean()", "divided by the number of entries of x."),
        ("bits", "right(x) ** 2", "is the square of the right one."),
        ("running", "right(x) - 1", "Every answer is 1 too low."),
        ("running", "np.r_[0, right(x)[:-1]]", "each entry comes one place late."),
        ("running", "right(x)[::-1]", "is in reverse order, entry by entry."),
        ("running", "right(x)[1:]", "lacks its first entry."),
        ("running", "np.r_[right(x)[:-1], 0]", "is right but for its last entry."),
        ("centred", "np.r_[A[:1], right(A)[1:]]", "is right but for its first row."),
        ("centred", "np.c_[right(A)[:, :-1], A[:, -1]]", "is right but for its last column."),
        ("centred", "right(A) + (len(A) != len(A.T))", "only where A is not square."),
        ("centred", "right(A) + (len(A) == 1)", "only where A has a single row."),
        ("bits", "right(x) + 0 * (1 // int(x.min()))", "only where x holds a zero."),
        ("ends", "right(x)[::-1]", "The two values of the result are in the wrong order."),
        (
            "ends",
            "x.min() - 1, x.max()",
            "is right. In every result, the 2nd value is 2 too low.",
        ),
    ],
)
def test_what_the_answers_have_in_common_is_said(name, answer, sentence):
    assert sentence in said(name, answer)


@pytest.mark.parametrize(
    "answer",
    [
        "right(x) * (2 if len(x) < 6 else 3)",
        "right(x) + x[0] + 1",
        "1e-17 * right(x)",
        "right(x) * (1 + (int(x.sum()) % 3 == 1))",
        "right(x) + (x.tolist() == VECTOR)",
    ],
)
def test_what_holds_only_for_some_is_not(answer):
    text = said("bits", answer.replace("VECTOR", "[5, 4]"))
    assert "Every answer" not in text and "only where" not in text


def test_nothing_is_said_of_an_output_that_is_free_and_no_shape_breaks_it():
    files = {
        "assignment.toml": asking("cut"),
        "solution.py": "def cut(X, k): return X.sum(), 2 * X[:, :k]\n",
        "test_it.py": """@check("cut")
@pytest.mark.parametrize("k", range(6))
def test_it(student, reference, k):
    "It"
    X = np.arange(15.0).reshape(3, 5) + k
    (size, part), (right, wanted) = student.cut(X, k), reference.cut(X, k)
    expect(abs(size), right)
    expect(part, wanted)
""",
    }
    question = score("def cut(X, k): return -X.sum(), 4 * X[:, :k]", assignment(files))["cut"]
    assert parts(question, "text")[0] == "In every result, the 2nd value is 2 times the right one."
