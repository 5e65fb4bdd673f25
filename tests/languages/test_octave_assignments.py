"""Both assignments in Octave, through the real command."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from classroom import TRUST, grade, grader

ROOT = Path(__file__).parents[2]
needs_octave = pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")


@needs_octave
@pytest.mark.parametrize(("name", "total"), [("hw1", 83), ("hw2", 76)])
def test_a_complete_answer_gets_full_marks(name, total, tmp_path):
    answer = ROOT / "reference" / name / "alternatives" / "octave"
    done = grader("grade", name, answer, "--one", "--out", tmp_path, *TRUST, cwd=ROOT)
    assert done.returncode == 0, done.stderr
    assert json.loads((tmp_path / "results.json").read_text())["submissions"][0]["score"] == total


@needs_octave
def test_a_mistake_is_named_shown_in_octave_and_counted_once(tmp_path):
    files = {
        p.name: p.read_text() for p in (ROOT / "submissions/hw2/sample-11-octave").rglob("*.m")
    }
    result = grade(tmp_path, {"s": files}, assignment=ROOT / "reference/hw2")["s"]
    assert result["3.5"]["mistakes"] == ["prior-left-out"]
    assert "NB_Classify([" in result["3.5"]["feedback"]
    assert "Right, given your NB_Classify" in result["3.6"]["feedback"]


@needs_octave
def test_plain_pytest_asks_for_every_output():
    command = [sys.executable, "-m", "pytest", "reference/hw2", "-k", "test_full_count", *TRUST]
    command += ["-p", "no:cacheprovider", "--submission=reference/hw2/alternatives/octave"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_without_octave_its_students_are_not_graded_and_the_others_are(tmp_path):
    students = {
        "octave": {"NB_YPrior.m": "function p = NB_YPrior(y)\n  p = mean(y == 1);\nend\n"},
        "python": {"hw2.py": "def NB_YPrior(y):\n    return (y == 1).mean()\n"},
    }
    environment = os.environ | {"PATH": str(tmp_path)}
    results = grade(tmp_path, students, assignment=ROOT / "reference/hw2", env=environment)
    assert results["octave"]["score"] is None
    assert "apt-get install octave" in results["octave"]["problem"]
    assert results["python"]["score"] == 8
