"""Moodle's offline grading worksheet, with its Grade column filled in."""

import re
from pathlib import Path

from grader.errors import InputError
from grader.gradebook import cells, roster, sheets
from grader.gradebook.exports import Export, only_assessment, positions, scaled, unmatched
from grader.gradebook.grades import State
from grader.gradebook.sheets import Row, Table, label
from grader.gradebook.term import Term


def export(term: Term, path: Path, titles: list[str], *, scale: bool) -> Export:
    only_assessment(term, "Moodle")
    heading = label(titles[0] if titles else "Grade")
    wanted = f"a column headed {heading!r}. In another language, name that column with --column"
    table = sheets.read(path, lambda row: heading in map(label, row[1:-1]), wanted)[0]
    column = table.column(heading) or 0
    # Where the headings are not English, Moodle's order tells which column is which.
    most = table.column("maximum grade") or column + 1

    matched = _students(term, table)
    notices = unmatched(term, {position for _, position in matched}, path.name)
    for row, position in matched:
        student = term.students[position]
        (score,) = student.scores.values()
        try:
            maximum = cells.decimal(row.cells[most])
        except ValueError as error:
            raise InputError(
                f'{row.where}: the maximum "{row.cells[most]}" {error}. '
                "The assignment must be graded in points."
            ) from None
        total = scaled(score, maximum, row.where, scale=scale)
        if total is not None:
            row.cells[column] = sheets.number(min(total, maximum))
            if total > maximum + 0.005:  # Moodle would skip the row without a word
                notices.append(
                    f"{student.person.student} has {sheets.number(total)}, "
                    f"cut to Moodle's maximum of {sheets.number(maximum)}."
                )
        elif score.state is State.EXCUSED:
            notices.append(f"{student.person.student} must be excused in Moodle by hand.")
    return Export(sheets.as_csv(row.cells for row in [table.header, *table.rows]), notices)


def _students(term: Term, table: Table) -> list[tuple[Row, int]]:
    """Hand-ins from Moodle carry the worksheet's own numbers, which tell namesakes apart."""
    numbers = {
        number: position
        for position, student in enumerate(term.students)
        for score in student.scores.values()
        if score.grade and (number := score.grade.submission.origin.ids.get("moodle_id"))
    }
    identifier = table.column("identifier") or 0
    rows = [(row, re.sub(r"\D", "", row.cells[identifier])) for row in table.rows]
    matched = [(row, numbers[number]) for row, number in rows if number in numbers]
    if numbers and not matched:
        raise InputError(
            f"{table.header.where}: no participant number fits a hand-in. "
            "Is this the worksheet of another assignment?"
        )
    if len(matched) == len(term.students):
        return matched
    # Students who handed in some other way have no number, and go by their email or name.
    taken, numbered = {row.where for row, _ in matched}, set(numbers.values())
    rest = [(row, person) for row, person in roster.people(table) if row.where not in taken]
    return matched + [(row, n) for row, n in positions(term, rest) if n not in numbered]
