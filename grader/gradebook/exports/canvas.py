"""Canvas's gradebook export, cut down to our assignments and filled in."""

import re
from pathlib import Path

from grader.errors import InputError
from grader.gradebook import roster, sheets
from grader.gradebook.exports.common import Export, positions, scaled, unmatched
from grader.gradebook.grades import State
from grader.gradebook.sheets import Row, Table, for_upload, inert, label
from grader.gradebook.term import Term
from grader.results import Results
from grader.text import points


def export(term: Term, path: Path, titles: list[str], *, scale: bool) -> Export:
    wanted = "Student, ID, SIS Login ID and Section, as in Canvas's gradebook export"
    table = sheets.read(path, roster.is_canvas, wanted)[0]
    if titles and len(titles) != len(term.assessments):
        raise InputError("Give one --column for each results folder, in the same order.")
    columns = {
        assessment.results.assignment: _column(table, assessment.results, titles[n:][:1])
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
    headings = _identity(table, table.header)[1:] + [header[n] for n in columns.values()]
    rows = [["Student", *headings]]
    people = roster.people(table)
    matched, filled_in = positions(term, people), set[str]()
    for row, position in matched:
        ours = {}
        for name, n in columns.items():
            score, where = term.students[position].scores[name], f"{possible.where}, {header[n]}"
            total, _ = scaled(score, possible.cells[n], where, scale)
            unknown = "EX" if score.state is State.EXCUSED else ""
            ours[n] = unknown if total is None else points(total)
        if any(ours.values()):
            # An empty cell would erase a grade, so one that we do not have keeps Canvas's own.
            filled = [ours[n] or re.sub(r"^(\d+),(\d+)$", r"\1.\2", row.cells[n]) for n in ours]
            rows.append(_identity(table, row) + filled)
            filled_in.add(row.where)
    notices = unmatched(term, {position for _, position in matched}, path.name)
    if without := [p.name or p.student for row, p in people if row.where not in filled_in]:
        notices.append(
            f"{len(without)} of {path.name}'s students have no final total, so have no row: "
            f"{'; '.join(without)}."
        )
    return Export(for_upload(rows, "utf-8"), notices)


def _identity(table: Table, row: Row) -> list[str]:
    """The import wants one name, then ID, and Section last."""
    start, end = table.column("id") or 0, table.column("section") or 0
    # Students may choose their name and login. Canvas goes by the ID, and stores neither.
    theirs = [", ".join(filter(None, row.cells[:start])), *row.cells[start:end]]
    return [*map(inert, theirs), row.cells[end]]


def _column(table: Table, results: Results, given: list[str]) -> int:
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
