"""A whole term, by the commands of docs/term.md. They must print what that page shows."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from classroom import ROOT, needs_confinement
from gradebook.course import fill, grader, rows


def section(step):
    return (ROOT / "docs/term.md").read_text().split(f"\n## {step}. ")[1].split("\n## ")[0]


def block(step, language):
    """The last, since the first of step 1 installs the grader."""
    return re.findall(rf"```{language}\n(.*?)```", section(step), re.DOTALL)[-1]


def shell(commands):
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["sh", "-ec", commands], env=os.environ | path, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.replace("\ufeff", "")


def run(step):
    said = shell(block(step, "sh"))
    printed = [line.split() for line in said.splitlines()]
    for line in block(step, "text").splitlines():
        assert line.split() in printed, f"step {step} of docs/term.md does not show:\n{said}"
    return said


def give_full_marks(sheet):
    for row in rows(sheet):
        marks = {h: found[1] for h in row if (found := re.search(r"mark \(max (.*)\)", h))}
        fill(sheet, row["student"], marks)


def enter_table(sheet, step):
    lines = re.findall(r"^\| (.*)\|$", section(step), re.MULTILINE)
    (_, *headings), *table = ([cell.strip() for cell in line.split("|")] for line in lines)
    for student, *cells in table:
        fill(sheet, student, dict(zip(headings, cells, strict=True)))


def save_as_workbook(sheet):
    book, table = openpyxl.Workbook(), rows(sheet)
    for row in [table[0].keys(), *(row.values() for row in table)]:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(sheet.with_suffix(".xlsx"))


def column(path, heading):
    return {row["student"]: row[heading] for row in rows(Path(path))}


@pytest.mark.slow
@needs_confinement
def test_a_term_from_the_docs(tmp_path, monkeypatch):
    for name in ("reference", "submissions"):
        shutil.copytree(ROOT / name, tmp_path / "clone" / name)
    monkeypatch.chdir(tmp_path / "clone")
    monkeypatch.chdir(shell(block(1, "sh") + "pwd").strip())
    hw1, hw2 = Path("results/hw1"), Path("results/hw2")
    sheet, grades = hw2 / "marks.csv", hw2 / "grades.csv"

    run(2)
    give_full_marks(hw1 / "marks.csv")
    give_full_marks(sheet)
    run(3)
    (hw2 / "policy.toml").write_text(block(4, "toml"))
    enter_table(sheet, 4)
    run(4)
    assert column(grades, "total") == {"ada": "105", "ben": "45", "cy": "91.5"}
    (tag,) = re.findall(r"put (\S+) under `hand-in`", run(5))
    fill(sheet, "ben", {"hand-in": tag, "3.3 override": ""})
    run(6)
    run(7)
    Path("roster.csv").write_text(block(8, "csv"))
    run(8)
    uploaded = [line.split(",") for line in Path("autolab-upload.csv").read_text().splitlines()]
    assert {row[0]: sum(map(float, row[1:-2])) for row in uploaded} == {
        "ada@example.edu": 105,
        "ben@example.edu": 105,  # Autolab takes off the late penalty itself
        "cy@example.edu": 91.5,
    }
    run(9)

    # Beyond that page: a changed check and a new student cost none of the instructor's work.
    fill(sheet, "cy", {"3.1 mark": "2,5", "3.1 comment": "Say why it is naive."})
    save_as_workbook(sheet)
    mine = [sheet, hw2 / "marks.xlsx", hw2 / "policy.toml"]
    before = [path.read_bytes() for path in mine]
    checks = Path("reference/hw2/test_3_naive_bayes.py")
    checks.write_text(checks.read_text().replace('("3.2", weight=2)', '("3.2", weight=0)'))
    shutil.copy(ROOT / "submissions/hw2/sample-04-several-slips/hw2.py", "downloads/hw2/dee.py")
    grader("grade", "hw2", "downloads/hw2")
    assert column(grades, "3.2 automatic")["dee"] == "3"  # it had 1.5 in step 2, as Ben's
    assert column(grades, "total") == {"ada": "105", "ben": "45", "cy": "89", "dee": "pending"}
    assert [path.read_bytes() for path in mine] == before
    assert "Say why it is naive." in (hw2 / "feedback/cy.txt").read_text()
    assert list(column(hw2 / "marks-2.csv", "name")) == ["dee"]
