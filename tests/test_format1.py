"""What users stored opens whole. format1/ is a course as commit 650b1f5 left it: never edit it.

It was graded, marked and reported, and then one write-up was annotated.
"""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from classroom import ROOT, TRUST, grader

STORED = ROOT / "tests/format1/results/hw1"


@pytest.fixture
def course(tmp_path):
    return shutil.copytree(ROOT / "tests/format1", tmp_path / "course")


def run(course, *arguments):
    done = grader(*arguments, cwd=course)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def unchanged(course, *names):
    return all(
        (course / "results/hw1" / n).read_bytes() == (STORED / n).read_bytes() for n in names
    )


def test_results_marks_and_policy_give_the_same_reports(course):
    assert "2 final; 1 late" in run(course, "report", "hw1")
    assert unchanged(course, "results.json", "marks.csv", "grades.csv", "feedback/sample-02.txt")
    page = (course / "results/hw1/students/sample-02.html").read_text()
    assert "This is the unbiased estimate" in page and "Say more about units." in page
    run(course, "gradebook", "hw1")
    assert "sample-02,,,8.5,70.83" in (course / "gradebook.csv").read_text("utf-8")


def test_marks_from_the_browser_give_the_same_totals(course):
    with closing(sqlite3.connect(course / "results/hw1/marks.db")) as database:
        database.executescript((ROOT / "tests/marks_db_format1.sql").read_text())
    run(course, "report", "hw1")
    feedback = " ".join((course / "results/hw1/feedback/sample-02.txt").read_text().split())
    assert "written 1.25 / 2 -0.75 No units. Comment: Say more about units. Nearly." in feedback
    assert "Total 10.25 / 12" in feedback
    assert "You had an extension" in (course / "results/hw1/feedback/sample-01.txt").read_text()


def test_a_regrade_keeps_every_score_mark_and_note(course):
    def verdicts(folder):
        found = json.loads((folder / "results.json").read_text())["submissions"]
        return [(q["score"], q["mistakes"]) for each in found for q in each["questions"]]

    assert "2 final; 1 late" in run(course, "grade", "hw1", *TRUST)
    assert verdicts(course / "results/hw1") == verdicts(STORED)
    kept = "marks.csv", "policy.toml", "grades.csv", "writeups/sample-02/writeup.txt"
    assert unchanged(course, *kept)
    assert len(list(course.glob("results/hw1/writeups/*/*"))) == 2


@pytest.mark.slow
def test_the_assignment_verifies_and_is_handed_out(course):
    assert "hw1 is verified." in run(course, "verify", "hw1", *TRUST)
    run(course, "handout", "hw1", "--out", "dist")
    shutil.unpack_archive(course / "dist/hw1.tar", course, filter="data")
    answer = course / "submissions/hw1/sample-01/hw1.py"
    assert "10 / 10" in run(course / "hw1-handout", "check", answer)
