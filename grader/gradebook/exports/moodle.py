"""Moodle's offline grading worksheet, with its Grade column filled in."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from grader.gradebook import roster, sheets
from grader.gradebook.exports import worksheet
from grader.gradebook.exports.common import Export, only_assessment, positions, scaled, unmatched
from grader.gradebook.grades import Grade, State
from grader.gradebook.sheets import Row, Table, for_upload, inert, label
from grader.gradebook.term import Term
from grader.text import points


def export(term: Term, path: Path, titles: list[str], *, scale: bool) -> Export:
    only_assessment(term, "Moodle")
    heading = label(titles[0] if titles else "Grade")
    wanted = f"a column headed {heading!r}. In another language, name that column with --column"
    table = sheets.read(path, lambda row: heading in map(label, row[1:-1]), wanted)[0]
    column = table.column(heading) or 0
    # Where the headings are not English, Moodle's order tells which column is which.
    most = table.column("maximum grade") or column + 1

    matched, placed = _students(term, table, column)
    notices = unmatched(term, placed, path.name)
    for row, position in matched:
        student = term.students[position]
        (score,) = student.scores.values()
        total, maximum = scaled(score, row.cells[most], row.where, scale)
        if total is not None:
            row.cells[column] = points(min(total, maximum))
            if total > maximum + 0.005:  # Moodle would skip the row without a word
                notices.append(
                    f"{student.person.student} has {points(total)}, "
                    f"cut to Moodle's maximum of {points(maximum)}."
                )
        elif score.state is State.EXCUSED:
            notices.append(f"{student.person.student} must be excused in Moodle by hand.")
    # Moodle stores only the grade and the comments, which come last.
    comments = table.column("feedback comments") or len(table.header.cells) - 1
    stored = {column, comments} - {table.column("online text")}
    rows = [table.header.cells, *(_cells(row, stored) for row in table.rows)]
    return Export(for_upload(rows, "utf-8-sig"), list(dict.fromkeys(notices)))


def _cells(row: Row, stored: Collection[int]) -> list[str]:
    """Students may have written the other cells, and an inline comment begins as their text."""
    theirs = [cell for n, cell in enumerate(row.cells) if n not in stored]
    formulas = tuple(cell[:20] for cell in theirs if inert(cell) != cell)
    return [
        cell if n in stored and not cell.startswith(formulas) else inert(cell)
        for n, cell in enumerate(row.cells)
    ]


def _students(term: Term, table: Table, end: int) -> tuple[list[tuple[Row, int]], set[int]]:
    """The student of the term that each row stands for, and all whose grade has a row."""
    (assessment,) = term.assessments
    scores = [student.scores[assessment.results.assignment] for student in term.students]
    holders = defaultdict(list)  # several, where a roster has the groups
    for position, score in enumerate(scores):
        if score.grade and _is_from_moodle(score.grade):
            holders[score.grade.student].append(position)
    found = worksheet.rows_of([g for g in assessment.grades if g.student in holders], table, end)
    placed = {position for student in found for position in holders[student]}
    owners = {row.where: holders[student][0] for student, rows in found.items() for row in rows}

    # Students who handed in some other way, or have a total of their own, go by email or name.
    others = {n for n, score in enumerate(scores) if score.state is not State.MISSING} - placed
    if others:
        alone = {rows[0].where for rows in found.values() if not rows[1:]}
        rest = [(row, person) for row, person in roster.people(table) if row.where not in alone]
        for row, position in positions(term, rest):
            grade = scores[position].grade
            if position in others and not (
                grade and _is_from_moodle(grade) and not grade.roster_id
            ):
                owners[row.where] = position
                placed.add(position)
    return [(row, owners[row.where]) for row in table.rows if row.where in owners], placed


def _is_from_moodle(grade: Grade) -> bool:
    """Moodle's default group has no number."""
    return (
        grade.submission.origin.platform == "moodle" or "moodle_id" in grade.submission.origin.ids
    )
