"""A term as a file to open or to upload. No export turns an unfinished grade into a number."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import InputError
from grader.gradebook import autolab_problems, cells, roster, sheets, worksheet
from grader.gradebook.grades import Assessment, Grade, State
from grader.gradebook.sheets import Row, Table, as_csv, inert, label
from grader.gradebook.term import Score, Term, TermGrade
from grader.results import Origin, Results
from grader.text import points


@dataclass
class Export:
    content: bytes
    notices: list[str] = field(default_factory=list)


def plain(term: Term) -> Export:
    """The term as one table."""
    header = ["student", "name", "email"]
    for assessment in term.assessments:
        name = assessment.results.assignment
        _require_enrolled(term, name)
        header += [f"{name} (max {points(assessment.maximum)})", f"{name} percent"]
    header += ["dropped", "term percent", "note"]
    return Export(as_csv([header, *map(_plain_row, term.students)]))


def _require_enrolled(term: Term, name: str) -> None:
    """With other ids in the roster, or without its groups, every student would get nothing."""
    graded = [(s.enrolled, grade) for s in term.students if (grade := s.scores[name].grade)]
    if graded and not any(enrolled for enrolled, _ in graded):
        raise InputError(
            f"Nobody on the roster fits a hand-in of {name}. The roster has ids like "
            f'"{term.students[0].person.student}", and the hand-ins like "{graded[0][1].student}". '
            "If it is the right roster, give it a `student` column with the hand-ins' ids or, for "
            "group work, a `Group` column."
        )


def _plain_row(student: TermGrade) -> list[str]:
    person = student.person
    row = [person.student, person.name, person.ids.get("email", "")]
    for score in student.scores.values():
        row.append(score.state if score.total is None else points(score.total))
        row.append(score.state if score.percent is None else points(score.percent))
    excused = all(score.state is State.EXCUSED for score in student.scores.values())
    unknown = State.EXCUSED if excused else State.PENDING
    return [
        *row,
        " ".join(student.dropped),
        unknown if student.percent is None else points(student.percent),
        "" if student.enrolled else "not on the roster",
    ]


def autolab(term: Term, path: Path | None) -> Export:
    """The bulk import: no header, no byte-order mark, and no late penalty, which is its job."""
    questions = _only_assessment(term, "Autolab").questions
    ours = [q.id for q in questions if q.automatic]
    ours += [autolab_problems.written(q.id) for q in questions if q.written]
    notices = []
    if path:
        columns = autolab_problems.as_exported(ours, path)
    else:
        columns = autolab_problems.as_bundled(ours)
        notices.append(
            f"Autolab's upload page must list these problems, in order: {', '.join(columns)}. "
            "If it does not, give its bulk export as --sheet."
        )
    rows = []
    for student in term.students:
        (score,) = student.scores.values()
        who, grade, email = student.person.student, score.grade, _email(student)
        if score.state is State.MISSING:
            continue
        if not email or not student.enrolled:  # one unknown address blocks the whole upload
            notices.append(f"{who} has no known email address, so was left out.")
        elif score.state is State.EXCUSED:
            rows.append([email, *[""] * len(columns), "excused"])
        elif grade is None or grade.set_total is not None:
            notices.append(f"{who} has a total override, which must be entered in Autolab by hand.")
        elif score.state is not State.RECHECK:
            known = {name: points(n) for name, n in _autolab_scores(grade) if n is not None}
            # An empty cell changes nothing in Autolab. The last one is the grade's type.
            rows.append([email, *(known.get(name, "") for name in columns), ""])
    if not rows:
        raise InputError("Nobody can be exported. Autolab needs email addresses: give --roster.")
    return Export(_for_upload(rows, "utf-8"), notices)


def _email(student: TermGrade) -> str:
    """Autolab minds letter case, so its own spelling comes first."""
    origins = [score.grade.submission.origin for score in student.scores.values() if score.grade]
    people = [*(o for o in origins if o.platform == "autolab"), student.person, *origins]
    found = (text for person in people for text in (person.ids.get("email", ""), person.student))
    return next((text for text in found if "@" in text and inert(text) == text), "")


def _autolab_scores(grade: Grade) -> Iterator[tuple[str, float | None]]:
    for part in grade.parts:
        if part.question.automatic:
            yield part.question.id, part.automatic
        if part.question.written:
            yield autolab_problems.written(part.question.id), part.written


def canvas(term: Term, path: Path, titles: list[str], *, scale: bool) -> Export:
    """Canvas's gradebook export, cut down to our assignments and filled in."""
    wanted = "Student, ID, SIS Login ID and Section, as in Canvas's gradebook export"
    table = sheets.read(path, roster.is_canvas, wanted)[0]
    if titles and len(titles) != len(term.assessments):
        raise InputError("Give one --column for each results folder, in the same order.")
    columns = {
        assessment.results.assignment: _canvas_column(table, assessment.results, titles[n:][:1])
        for n, assessment in enumerate(term.assessments)
    }
    if len(set(columns.values())) < len(columns):
        raise InputError(f"{table.header.where}: two assignments fit one column. Give --column.")
    canvas_id = table.column("id") or 0
    possible = next(
        (r for r in table.rows if any(r.cells[:canvas_id]) and not r.cells[canvas_id]), None
    )
    if possible is None:
        raise InputError(f"{path} has no Points Possible row. Export it from Canvas again.")

    # The Points Possible row is left out, since importing it would change the assignments.
    header = table.header.cells
    headings = _canvas_identity(table, table.header)[1:] + [header[n] for n in columns.values()]
    rows = [["Student", *headings]]
    matched = _positions(term, roster.people(table))
    for row, position in matched:
        ours = {}
        for name, n in columns.items():
            score, where = term.students[position].scores[name], f"{possible.where}, {header[n]}"
            total, _ = _scaled(score, possible.cells[n], where, scale)
            unknown = "EX" if score.state is State.EXCUSED else ""
            ours[n] = unknown if total is None else points(total)
        if any(ours.values()):
            # An empty cell would erase a grade, so one that we do not have keeps Canvas's own.
            filled = [ours[n] or re.sub(r"^(\d+),(\d+)$", r"\1.\2", row.cells[n]) for n in ours]
            rows.append(_canvas_identity(table, row) + filled)
    notices = _unmatched(term, {position for _, position in matched}, path.name)
    if without := len(roster.people(table)) - len(rows[1:]):
        notices.append(f"{without} of {path.name}'s students have no final total, so have no row.")
    return Export(_for_upload(rows, "utf-8"), notices)


def _for_upload(rows: Iterable[list[str]], encoding: str) -> bytes:
    """Cells just as they are: the platform would store the apostrophe that `as_csv` can add."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue().encode(encoding)


def _canvas_identity(table: Table, row: Row) -> list[str]:
    """The import wants one name, then ID, and Section last."""
    start, end = table.column("id") or 0, table.column("section") or 0
    # Students may choose their name and login. Canvas goes by the ID, and stores neither.
    theirs = [", ".join(filter(None, row.cells[:start])), *row.cells[start:end]]
    return [*map(inert, theirs), row.cells[end]]


def _canvas_column(table: Table, results: Results, given: list[str]) -> int:
    offered = {n: h for n, h in enumerate(table.header.cells) if re.search(r"\(\d+\)$", h)}
    names = given or [results.title, results.assignment]
    exact = {name.casefold() for name in names}
    for fits in (
        [n for n, heading in offered.items() if {heading.casefold(), label(heading)} & exact],
        [n for n, heading in offered.items() if _short(label(heading)) in map(_short, names)],
    ):
        if len(fits) == 1:
            return fits[0]
    raise InputError(
        f'{table.header.where}: no one column is called "{names[0]}". '
        f"Choose with --column from: {', '.join(offered.values()) or 'none'}."
    )


def _short(title: str) -> str:
    """The same for "hw2", "HW 2" and "Homework 2: Naive Bayes"."""
    return re.sub(r"[\W_]", "", title.partition(":")[0].casefold()).replace("homework", "hw")


def moodle(term: Term, path: Path, titles: list[str], *, scale: bool) -> Export:
    """Moodle's offline grading worksheet, with its Grade column filled in."""
    _only_assessment(term, "Moodle")
    heading = label(titles[0] if titles else "Grade")
    wanted = f"a column headed {heading!r}. In another language, name that column with --column"
    table = sheets.read(path, lambda row: heading in map(label, row[1:-1]), wanted)[0]
    column = table.column(heading) or 0
    # Where the headings are not English, Moodle's order tells which column is which.
    most = table.column("maximum grade") or column + 1

    matched, placed = _moodle_students(term, table, column)
    notices = _unmatched(term, placed, path.name)
    for row, position in matched:
        student = term.students[position]
        (score,) = student.scores.values()
        total, maximum = _scaled(score, row.cells[most], row.where, scale)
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
    rows = [table.header.cells, *(_moodle_cells(row, stored) for row in table.rows)]
    return Export(_for_upload(rows, "utf-8-sig"), list(dict.fromkeys(notices)))


def _moodle_cells(row: Row, stored: Collection[int]) -> list[str]:
    """Students may have written the other cells, and an inline comment begins as their text."""
    theirs = [cell for n, cell in enumerate(row.cells) if n not in stored]
    formulas = tuple(cell[:20] for cell in theirs if inert(cell) != cell)
    return [
        cell if n in stored and not cell.startswith(formulas) else inert(cell)
        for n, cell in enumerate(row.cells)
    ]


def _moodle_students(term: Term, table: Table, end: int) -> tuple[list[tuple[Row, int]], set[int]]:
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
        for row, position in _positions(term, rest):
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


def _only_assessment(term: Term, platform: str) -> Assessment:
    if term.assessments[1:]:
        raise InputError(f"{platform} takes one assignment a file. Give one results folder.")
    return term.assessments[0]


def _positions(term: Term, people: list[tuple[Row, Origin]]) -> list[tuple[Row, int]]:
    """The student of the term that each row of a platform's sheet stands for."""
    advice = "Give that student's email in a `roster id` column of the marks sheet."
    found = term.directory.assign({row.where: person for row, person in people}, advice)
    return [(row, found[row.where]) for row, _ in people if row.where in found]


def _unmatched(term: Term, found: Collection[int], sheet: str) -> list[str]:
    if not found:
        raise InputError(f"No student in {sheet} has a hand-in here. Is it the right sheet?")
    return [
        f"{student.person.student} has no row in {sheet}, so was left out."
        for position, student in enumerate(term.students)
        if position not in found
        and any(score.state is not State.MISSING for score in student.scores.values())
    ]


def _scaled(score: Score, maximum: str, where: str, scale: bool) -> tuple[float | None, float]:
    """The total out of the platform's maximum, and that maximum."""
    try:
        theirs = cells.decimal(maximum)
    except ValueError as error:
        raise InputError(
            f'{where}: the maximum "{maximum}" {error}. The assignment must be graded in points.'
        ) from None
    if abs(theirs - score.maximum) > 0.005 and not (scale and theirs > 0):
        raise InputError(
            f"{where}: the maximum is {points(theirs)} there and {points(score.maximum)} here. "
            "Change it on the platform and download the sheet again, or pass --scale."
        )
    return (None if score.total is None else score.total * theirs / score.maximum), theirs
