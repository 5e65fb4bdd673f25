"""A small invented course, as stored results, for the tests of the gradebook and the reports."""

import csv
import io
import subprocess
import sys

from grader import results
from grader.gradebook import assessing
from grader.reports import folder as reports
from grader.results import CheckResult, Origin, QuestionResult, Results, Status, Submission

POLICY = """
due = "2030-03-09 17:00"
zone = "America/New_York"
[[late]]
under_hours = 48
cap = 0.5
"""


def question(id, score, most, **fields):
    status = Status.PASSED if score == most else Status.WRONG
    fields.setdefault("status", Status.GRADER_ERROR if score is None else status)
    return QuestionResult(id=id, title=f"function_{id}", score=score, max_score=most, **fields)


def submission(student, first=4, second=10, bonus=0, code="pass\n", writeups=(), **origin):
    """Out of 20: 1.1 has 4 automatic and 6 written points, 1.2 has 10, and 2 is a bonus of 5."""
    checks = [
        CheckResult(id="small", title="Small inputs", points=7, passed=second in (7, 10)),
        CheckResult(
            id="large", title="Secret title", points=3, passed=second in (3, 10), hidden=True
        ),
    ]
    graded = None not in (first, second)
    return Submission(
        student=student,
        score=first + second + bonus if graded else None,
        max_score=14,
        problem="" if graded else "The archive is cut short.",
        questions=[
            question("1.1", first, 4, manual_points=6),
            question("1.2", second, 10, checks=checks),
            question("2", bonus, 5, bonus=True),
        ],
        origin=Origin(student=student, **origin),
        code={"hw.py": code},
        writeups=list(writeups),
    )


def store(folder, *submissions, **fields):
    """Save results as `grader grade` would, in a folder named after the assignment."""
    stored = Results(
        assignment=folder.name,
        title=f"Homework {folder.name[-1]}",
        fingerprint="0123456789abcdef",
        confinement="none",
        submissions=list(submissions),
        **fields,
    )
    results.save(stored, folder)
    return folder


def report(folder):
    return reports.write(folder, results.load(folder))


def assessed(folder):
    return {grade.student: grade for grade in assessing.assess(folder, results.load(folder)).grades}


def totals(folder):
    return {s: g.state if g.total is None else g.total for s, g in assessed(folder).items()}


def rows(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def fill(path, student, entries):
    """Type into a sheet, under the headings that begin with the given words."""
    table = rows(path)
    (row,) = (row for row in table if row["student"] == student)
    for start, value in entries.items():
        row[next(heading for heading in row if heading.startswith(start))] = value
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(row))
        writer.writeheader()
        writer.writerows(table)


def grader(*arguments, cwd=None, status=0):
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr
