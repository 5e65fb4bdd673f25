"""The share of its points that a known mistake keeps."""

import csv
from functools import cache

import pytest
from classroom import grade, grader, parts, score
from recipes import assignment

from grader import mistake

FILES = {
    "assignment.toml": '[[question]]\nid = "1"\nfunctions = ["double", "half"]\npoints = 8\n',
    "solution.py": "def double(x): return 2 * x\ndef half(x): return x / 2\n",
    "mistakes.py": """from grader import mistake
@mistake("double", keeps=0.5)
def tripled(x):
    "Three times."
    return 3 * x
@mistake("double", keeps=0.1)
def wrong_below_zero(x):
    "Below zero."
    return 2 * abs(x)
@mistake("half", keeps=0.5)
def always_nine(x):
    "Nine."
    return 9
""",
    "test_it.py": "".join(
        f'@check("1")\n@pytest.mark.parametrize("x", {values})\n'
        f'def test_{name}_{n}(student, reference, x):\n    "It"\n'
        f"    expect(student.{name}(x), reference.{name}(x))\n"
        for name in ("double", "half")
        for n, values in enumerate([[1, 2], [-1, -2]])
    ),
}
TRIPLED = "def double(x): return x + x + x\n"


@cache
def homework():
    return assignment(FILES)


@pytest.mark.parametrize(
    ("code", "points", "is_said"),
    [
        (TRIPLED, 4 + 2, True),
        (TRIPLED + "def half(x): raise NotImplementedError", 2, True),
        ("def double(x): return 4 * x", 4, False),
        ("def double(x): return 2 * abs(x)", 4 + 2, False),
        ("def half(x): return 9", 4, False),
    ],
    ids=["named", "of its own function", "unnamed", "the checks give more", "a constant"],
)
def test_a_named_mistake_keeps_at_least_its_share(code, points, is_said):
    question = score(code, homework())["1"]
    assert (question["score"], question["status"] == "passed") == (points, False)
    assert bool(parts(question, "credit")) == is_said


@pytest.mark.parametrize("keeps", [1, 50, -0.1, "half", float("nan")])
def test_a_wrong_answer_cannot_keep_everything(keeps):
    with pytest.raises(ValueError, match="from 0 to less than 1"):
        mistake("double", keeps=keeps)


def test_the_policy_changes_it_for_the_class_with_no_regrade(tmp_path):
    grade(tmp_path, {"slip": TRIPLED}, assignment=homework())
    out = tmp_path / "out"

    def after(policy):
        (out / "policy.toml").write_text(policy)
        done = grader("report", out)
        (row,) = csv.DictReader((out / "grades.csv").read_text("utf-8-sig").splitlines())
        return done.stderr or row["total"], " ".join(
            (out / "feedback/slip.txt").read_text().split()
        )

    total, page = after("[keeps]\nTripled = 0.75")
    assert total == "7" and "earns 3 points more" in page and "2 points more" not in page
    total, page = after("keeps = {tripled = 0}")
    assert total == "4" and "near miss" not in page
    assert after('void = ["1/test_it::test_double_0"]\nkeeps = {tripled = 0.75}')[0] == "7"
    assert 'no known mistake, unlike "tripled"' in after("keeps = {trippled = 0.5}")[0]
    assert "Write a share from 0 to 1" in after("keeps = {tripled = 75}")[0]


@pytest.mark.parametrize(
    ("other", "points"), [("", 4), ("def half(x): return x", 0), ("del half", 0)]
)
def test_it_does_not_pay_for_another_function_of_the_same_check(other, points):
    both = """@check("1")
@pytest.mark.parametrize("x", [1, 2])
def test_both(student, reference, x):
    "Both"
    expect(student.double(x), reference.double(x))
    expect(student.half(x), reference.half(x))
"""
    assert score(TRIPLED + other, assignment(FILES | {"test_it.py": both}))["score"] == points
