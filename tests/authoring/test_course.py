"""`grader new`, plain pytest, and the assignment that docs/authoring.md writes."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from classroom import TRUST, grader

pytestmark = pytest.mark.slow
PAGE = (Path(__file__).parents[2] / "docs" / "authoring.md").read_text()


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "my course"
    assert grader("new", folder).returncode == 0
    files = re.findall(r"^`(reference/\S+)`\n\n```\w+\n(.*?)^```", PAGE, re.M | re.S)
    for name, text in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def run_pytest(course, *arguments, typed=""):
    command = [sys.executable, "-m", "pytest", "-q", *arguments]
    return subprocess.run(command, cwd=course, input=typed, capture_output=True, text=True)


def test_a_new_course_grades_and_verifies(course):
    assert grader("grade", "hw1", "--jobs", 1, *TRUST, cwd=course).returncode == 0
    right, wrong = json.loads((course / "results/hw1/results.json").read_text())["submissions"]
    assert (right["score"], wrong["score"]) == (10, 8)
    assert wrong["questions"][0]["mistakes"] == ["unbiased-estimate"]
    done = grader("verify", "hw1", "--jobs", 1, *TRUST, cwd=course)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout


def test_new_overwrites_nothing(tmp_path):
    (tmp_path / "submissions").mkdir()
    done = grader("new", tmp_path)
    assert done.returncode == 2 and "submissions already exists" in done.stderr
    assert [path.name for path in tmp_path.rglob("*")] == ["submissions"]


def test_new_puts_no_course_among_the_assignments(tmp_path):
    done = grader("new", "reference/hw2", cwd=tmp_path)
    assert done.returncode == 2 and "copy another to reference/hw2" in done.stderr
    assert not list(tmp_path.iterdir())


def test_handout_names_a_public_check_that_it_leaves_out(course, tmp_path):
    copy = shutil.copytree(course / "reference/hw1", tmp_path / "hw1")
    checks = copy / "test_checks.py"
    checks.write_text(checks.read_text().replace('@check("1")', '@check("1", public=True)'))
    said = grader("handout", copy, "--out", tmp_path).stdout
    assert "give away graded answers: test_worked_example." in said
    assert "No public check" not in said


def test_the_documented_assignment_verifies(course):
    done = grader("verify", "kmeans", *TRUST, cwd=course)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "2 of 2 get full marks" in done.stdout and "3 of 3 are caught and named" in done.stdout
    assert "1 marked as equivalent" in done.stdout
    assert done.stdout.endswith("kmeans is verified.\n")


def test_pytest_keeps_assignments_with_the_same_file_names_apart(course, tmp_path):
    copy = shutil.copytree(course / "reference", tmp_path / "reference")
    (copy / "kmeans/test_kmeans.py").rename(copy / "kmeans/test_checks.py")
    for name in ("hw1", "kmeans"):
        (copy / name / "helpers.py").write_text(f"NAME = {name!r}")
        with (copy / name / "test_checks.py").open("a") as file:
            file.write(f"import helpers\nassert helpers.NAME == {name!r}\n")
    assert "7 passed" in run_pytest(tmp_path, "reference").stdout


def test_pytest_checks_a_submission_and_stops_in_the_debugger(course):
    options = [
        "--submission",
        "submissions/hw1/sample-02",
        "-k",
        "test_variance or centred",
        "--pdb",
    ]
    done = run_pytest(course, "reference/hw1", *options, *TRUST, typed="p 'at', student\nc\n")
    assert "1 failed, 1 passed, 2 deselected" in done.stdout
    assert re.search(r"Mismatch.*\nE +expected .*\nE +got ", done.stdout)
    assert "x=array(" in done.stdout
    assert "(Pdb) ('at', <" in done.stdout
