"""The empty sheet that the instructor fills in.

A sheet with anything in it is never written to. What a regrade adds goes into a further sheet.
"""

from itertools import count
from pathlib import Path

from grader.files import write_atomically
from grader.gradebook.grades import Assessment
from grader.gradebook.marks import HAND_IN, Column, Kind, Sheet
from grader.gradebook.outline import Question
from grader.gradebook.sheets import as_csv
from grader.text import points


def write(folder: Path, assessment: Assessment) -> Path | None:
    """Make room for every mark that no sheet has room for. Gives the sheet's path, if any."""
    sheets = assessment.marks.sheets
    path = _free_path(folder, sheets)
    kept = [sheet for sheet in sheets if sheet.path != path]
    headings = _headings(assessment.questions)
    needed = {column for column in headings if column.kind is Kind.MARK}

    rows, missing = [], set[Column]()
    for grade in assessment.grades:
        covered = [sheet.covers[grade.student] for sheet in kept if grade.student in sheet.covers]
        # A list of extensions is not a row to mark in.
        has_row = any(column.question for room in covered for column in room)
        if lacks := needed.difference(*covered) if has_row else set(headings):
            missing |= lacks
            origin, writeups = grade.submission.origin, grade.submission.writeups
            rows.append([grade.student, origin.name, grade.hand_in, " ".join(writeups)])
    if not rows:
        return None

    questions = {column.question for column in missing}
    columns = [heading for column, heading in headings.items() if column.question in questions]
    header = ["student", "name", HAND_IN, "write-up", *columns]
    content = as_csv([header, *(row + [""] * len(columns) for row in rows)])
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)
    return path


def _free_path(folder: Path, sheets: list[Sheet]) -> Path:
    """The first of marks.csv, marks-2.csv, ... that is absent or still empty.

    Beside marks.xlsx, marks.csv is not free: saving it as a workbook would replace the other.
    """
    taken = {s.path.stem.lower() for s in sheets if not s.blank or s.path.suffix != ".csv"}
    stems = ("marks" if n == 1 else f"marks-{n}" for n in count(1))
    return folder / f"{next(stem for stem in stems if stem not in taken)}.csv"


def _headings(questions: list[Question]) -> dict[Column, str]:
    """What must be filled in comes first."""
    limits: dict[Column, float] = {}
    for question in questions:
        if question.written:
            limits[Column(Kind.MARK, question.id)] = question.written
            limits[Column(Kind.COMMENT, question.id)] = 0
    for kind in (Kind.COMMENT, Kind.SUBMITTED, Kind.EXTENSION, Kind.TOTAL):
        limits[Column(kind)] = 0
    for question in questions:
        if question.automatic:
            limits[Column(Kind.OVERRIDE, question.id)] = question.automatic
            limits[Column(Kind.COMMENT, question.id)] = 0
    return {c: f"{c} (max {points(most)})" if most else str(c) for c, most in limits.items()}
