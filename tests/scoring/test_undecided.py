"""Where a failure may be the assignment's doing, or the platform's, it gives no score."""

import pytest
from classroom import TRUST, grader, score, write

from grader.sandbox.launch import Limits

TOML = """
packages = ["numpy"]
question = [{id = "1", functions = ["f"], points = 4}]
"""
HEAD = "import pytest\nfrom grader import check, expect\n"
CANCELS = """
@check("1")
@pytest.mark.parametrize("x", [[0.1, 0.2, -0.3], [1.0, 2.0], [3.0, 4.5]])
def test_sum(student, reference, x):
    expect(student.f(x), reference.f(x){})
"""
IN_ORDER = "def f(x):\n    total = 0.0\n    for item in x: total += item\n    return total\n"
ROUNDED = {"hw.py": "def f(x): return round(sum(x), 10)"}


def assignment(folder, solution, checks):
    files = {"assignment.toml": TOML, "solution.py": solution, "test_it.py": HEAD + checks}
    return write(folder / "hw", files)


def test_an_answer_that_may_be_only_rounding_waits_for_the_author(tmp_path):
    folder = assignment(tmp_path, IN_ORDER, CANCELS.format(""))
    right = score(ROUNDED, folder)
    assert (right["score"], right["1"]["status"]) == (None, "grader-error")
    assert "test_sum expects an answer so near 0" in right["problem"]
    assert score({"hw.py": "def f(x): return int(sum(x))"}, folder)["score"] == 0
    verified = grader("verify", folder, *TRUST)
    assert verified.returncode == 1
    assert "must give `expect` an atol" in " ".join(verified.stdout.split())


@pytest.mark.parametrize(("atol", "points"), [("1e-9", 4), ("0", 0)])
def test_the_authors_atol_decides(tmp_path, atol, points):
    folder = assignment(tmp_path, IN_ORDER, CANCELS.format(f", atol={atol}"))
    assert score(ROUNDED, folder)["score"] == points


def test_too_little_memory_for_a_hidden_check_costs_no_point(tmp_path):
    checks = """
@check("1")
def test_small(student): expect(student.f(3), 3)
@check("1", hidden=True)
def test_large(student): expect(student.f(200 * 2**20), 200 * 2**20)
"""
    folder = assignment(tmp_path, "def f(n): return n", checks)
    code = {"hw.py": "import numpy\ndef f(n): return len(numpy.ones(n, 'u1'))"}
    assert score(code, folder)["score"] == 4
    short = score(code, folder, limits=Limits(memory_mb=128))
    assert (short["score"], short["1"]["status"]) == (None, "not-graded")
