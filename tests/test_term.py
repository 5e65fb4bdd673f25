"""A whole term on the two sample classes, by the commands and files of docs/gradebook.md."""

import re
import shutil
from itertools import product
from pathlib import Path

import openpyxl
import pytest
from classroom import TRUST
from gradebook.course import fill, grader, rows

ROOT = Path(__file__).parents[1]
EXTENDED, LATE, NEWCOMER = "sample-01-all-right", "sample-04-several-slips", "sample-98"


def blocks(step, language):
    section = (ROOT / "docs/gradebook.md").read_text().split(f"\n## {step}. ")[1].split("\n## ")[0]
    return re.findall(rf"```{language}\n(.*?)```", section, re.DOTALL)


def run(step):
    *_, commands = blocks(step, "sh")  # step 2 offers the browser first
    for command in commands.splitlines():
        words = command.split()[1:]
        grader(*words, *(TRUST if words[0] == "grade" else []))


def give_full_marks(sheet):
    for row in rows(sheet):
        marks = {h: found[1] for h in row if (found := re.search(r"mark \(max (.*)\)", h))}
        fill(sheet, row["student"], marks)


def save_as_workbook(sheet):
    book, table = openpyxl.Workbook(), rows(sheet)
    for row in [table[0].keys(), *(row.values() for row in table)]:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(sheet.with_suffix(".xlsx"))


def column(path, heading):
    return {row["student"]: row[heading] for row in rows(Path(path))}


@pytest.mark.slow
def test_a_term_from_the_docs(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "reference", tmp_path / "reference")
    # The two that the docs name, and one who is not on their roster. More would only take time.
    for name, student in product(("hw1", "hw2"), (EXTENDED, LATE, "sample-07-leftover-script")):
        handin = Path("submissions", name, student)
        shutil.copytree(ROOT / handin, tmp_path / handin)
    monkeypatch.chdir(tmp_path)
    hw1, hw2 = Path("results/hw1"), Path("results/hw2")

    run(1)
    assert set(column(hw2 / "grades.csv", "total").values()) == {"pending"}
    automatic = float(column(hw2 / "grades.csv", "automatic")[LATE])

    give_full_marks(hw1 / "marks.csv")
    give_full_marks(hw2 / "marks.csv")
    fill(hw2 / "marks.csv", LATE, {"3.1 mark": "2,5", "3.1 comment": "Say why it is naive."})
    save_as_workbook(hw2 / "marks.csv")
    run(2)
    assert float(column(hw2 / "grades.csv", "total")[LATE]) == automatic + 26.5

    (hw2 / "policy.toml").write_text(*blocks(3, "toml"))
    (hw2 / "extensions.csv").write_text(*blocks(4, "csv"))
    run(4)
    totals = column(hw2 / "grades.csv", "total")
    assert (totals[EXTENDED], totals[LATE]) == ("105", "45")

    mine = ("marks.csv", "marks.xlsx", "policy.toml", "extensions.csv")
    before = [(hw2 / name).read_bytes() for name in mine]
    written = column(hw2 / "grades.csv", "written")
    checks = Path("reference/hw2/test_3_naive_bayes.py")
    checks.write_text(checks.read_text().replace('("3.2", weight=2)', '("3.2", weight=0)'))
    shutil.copytree(f"submissions/hw2/{EXTENDED}", f"submissions/hw2/{NEWCOMER}")
    run(5)
    assert float(column(hw2 / "grades.csv", "automatic")[LATE]) == automatic + 1.5
    assert [(hw2 / name).read_bytes() for name in mine] == before
    assert column(hw2 / "grades.csv", "written") == written | {NEWCOMER: "pending"}
    assert "Say why it is naive." in (hw2 / f"feedback/{LATE}.txt").read_text()
    assert list(column(hw2 / "marks-2.csv", "name")) == [NEWCOMER]

    Path("roster.csv").write_text(*blocks(6, "csv"))
    run(6)
    term = column("gradebook.csv", "term percent")
    assert (term[EXTENDED], term["sample-99"], term[NEWCOMER]) == ("116.67", "0", "pending")
    assert column("gradebook.csv", "dropped")[LATE] == "hw2"
    assert term[LATE] == column(hw1 / "grades.csv", "total")[LATE]
    uploaded = [line.split(",") for line in Path("autolab-upload.csv").read_text().splitlines()]
    assert {row[0]: sum(map(float, row[1:-2])) for row in uploaded} == {
        "sample-01@example.edu": 105,
        "sample-04@example.edu": automatic + 1.5 + 26.5,
    }
