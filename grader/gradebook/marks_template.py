"""The empty sheet that the instructor fills in.

A sheet that anybody has changed is never written to. What a regrade adds goes into a further sheet.
"""

from pathlib import Path

from grader.gradebook.entries import Column, Kind, QuestionPoints
from grader.gradebook.grades import Assessment
from grader.gradebook.marks import HAND_IN
from grader.gradebook.sheets import as_csv
from grader.receipts import Receipts, numbered
from grader.text import points


def write(receipts: Receipts, assessment: Assessment) -> Path | None:
    """Make room for every mark that no sheet has room for. Gives the sheet's path, if any."""
    sheets = assessment.marks.sheets
    # Beside marks.xlsx, marks.csv is not free: saving it as a workbook would replace the other.
    taken = {f"{path.stem.lower()}.csv" for path in sheets if not receipts.unchanged(path.name)}
    name = next(name for name in numbered("marks.csv") if name not in taken)
    others = [room for path, room in sheets.items() if path.name != name]
    headings = _headings(assessment.questions)
    needed = {column for column in headings if column.kind is Kind.MARK}

    rows, missing = [], set[Column]()
    for grade in assessment.grades:
        covered = [room[grade.student] for room in others if grade.student in room]
        # A list of extensions is not a row to mark in.
        has_row = any(column.question for columns in covered for column in columns)
        if lacks := needed.difference(*covered) if has_row else set(headings):
            missing |= lacks
            origin, writeups = grade.submission.origin, grade.submission.writeups
            rows.append([grade.student, origin.name, grade.hand_in, " ".join(writeups)])
    if not rows:
        return None

    questions = {column.question for column in missing}
    columns = [heading for column, heading in headings.items() if column.question in questions]
    header = ["student", "name", HAND_IN, "write-up", *columns]
    receipts.write(name, as_csv([header, *(row + [""] * len(columns) for row in rows)]))
    return receipts.folder / name


def _headings(questions: list[QuestionPoints]) -> dict[Column, str]:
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
