"""Right logic that never ends on top of a wrong function."""

from grader.checking.judge import judge
from grader.verify.lab import Lab, Setup
from grader.verify.mistakes import try_variant

from grader.freezing import store
from grader.scoring.student import Trusted

FILES = {
    "assignment.toml": """
question = [
    {id = "1", functions = ["halve"], points = 1},
    {id = "2", functions = ["halvings"], points = 1},
]
limits = {function_seconds = 0.3}
""",
    "solution.py": """
def halve(n):
    return n // 2
def halvings(n):
    count = 0
    while n:
        n, count = halve(n), count + 1
    return count
""",
    "test_it.py": """
import pytest
from grader import check, expect

@check("1")
@pytest.mark.parametrize("n", [3, 6])
def test_halve(student, reference, n):
    expect(student.halve(n), reference.halve(n))

@check("2")
@pytest.mark.parametrize("n", [3, 6])
def test_halvings(student, reference, n):
    expect(student.halvings(n), reference.halvings(n))
""",
    "mistakes.py": """
from grader import mistake

@mistake("halve")
def rounded_up(n):
    "It never gets below 1."
    return (n + 1) // 2
""",
}


def test_neither_verifying_nor_grading_hangs(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    lab = Lab(Setup(tmp_path, store.graded(tmp_path), confined=False))

    finding = try_variant(lab, "rounded-up", 0)
    assert finding.fault == "keeps a function that builds on it from ending."
    assert "still running after 0.6 s" in finding.detail

    student = Trusted({"halve": lambda n: (n + 1) // 2, "halvings": lambda n: n + 1})
    assert [result.score for result in judge(lab.exam, student, shrink=False)] == [0, 0]
