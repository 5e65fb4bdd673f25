"""Both assignments in Octave."""

import os
import subprocess
import sys

import pytest
from classroom import HW1, HW2, ROOT, TRUST, grade, needs_octave, score


def octave_files(folder):
    return {path.name: path.read_text() for path in folder.rglob("*.m")}


@needs_octave
@pytest.mark.parametrize(("assignment", "total"), [(HW1, 83), (HW2, 76)], ids=["hw1", "hw2"])
def test_a_complete_answer_gets_full_marks(assignment, total):
    assert score(octave_files(assignment / "alternatives/octave"), assignment)["score"] == total


@needs_octave
def test_a_mistake_is_named_shown_in_octave_and_counted_once():
    result = score(octave_files(ROOT / "submissions/hw2/sample-11-octave"), HW2)
    assert result["3.5"]["mistakes"] == ["prior-left-out"]
    assert "NB_Classify([" in result["3.5"]["feedback"]
    assert result["3.6"]["feedback"].startswith("Right, once NB_Classify is.")


@pytest.mark.slow
@needs_octave
def test_plain_pytest_asks_for_every_output():
    command = [sys.executable, "-m", "pytest", "reference/hw2", "-k", "test_full_count", *TRUST]
    command += ["-p", "no:cacheprovider", "--submission=reference/hw2/alternatives/octave"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
def test_without_octave_its_students_are_not_graded_and_the_others_are(tmp_path):
    students = {
        "octave": {"NB_YPrior.m": "function p = NB_YPrior(y)\n  p = mean(y == 1);\nend\n"},
        "python": {"hw2.py": "def NB_YPrior(y):\n    return (y == 1).mean()\n"},
    }
    environment = os.environ | {"PATH": str(tmp_path)}
    results = grade(tmp_path, students, assignment=HW2, env=environment)
    assert results["octave"]["score"] is None
    assert "apt-get install octave" in results["octave"]["problem"]
    assert results["python"]["score"] == 8
