"""Which rows of Moodle's grading worksheet each hand-in from Moodle stands for.

The number in a download is a participant's or a group's. Moodle counts the two apart, so they can
coincide, and a number counts only where the name beside it agrees.
"""

import re
from collections import defaultdict

from grader.errors import InputError
from grader.gradebook import groups, headings
from grader.gradebook.grades import Grade
from grader.gradebook.sheets import Row, Table


def rows_of(hand_ins: list[Grade], table: Table, grade_column: int) -> dict[str, list[Row]]:
    """By student. A hand-in that this worksheet has no row for is left out."""
    identifier = table.column("identifier") or 0
    numbered = {re.sub(r"\D", "", row.cells[identifier]): row for row in table.rows}
    teams = _teams(hand_ins, table, grade_column)
    full_name = table.column("full name") or 1
    # In blind marking everyone has one name: "Participant", in the site's language.
    blind = len({grade.submission.origin.name for grade in hand_ins}) == 1 < len(hand_ins)

    found: dict[str, list[Row]] = {}
    claimed = set[str]()
    for grade in hand_ins:
        origin = grade.submission.origin
        row = numbered.get(origin.ids.get("moodle_id", "none"))
        if team := next((t for t in _names(grade) if t in teams), None):
            if team in claimed or len(teams[team]) > 1:
                raise InputError(
                    f"{table.header.where}: {grade.student} cannot be told from another group. "
                    "Give the groups distinct names in Moodle, and download both files again."
                )
            claimed.add(team)
            (found[grade.student],) = teams[team].values()
        elif row and (blind or _agrees(origin.name, row.cells[identifier], row.cells[full_name])):
            found[grade.student] = [row]

    taken = {row.where for rows in found.values() for row in rows}
    for grade in hand_ins:
        if grade.student in found or grade.roster_id:
            continue
        row = numbered.get(grade.submission.origin.ids.get("moodle_id", "none"))
        # Where every row has its hand-in, the worksheet was cut down to a part of the class.
        if (claimed and len(taken) < len(table.rows)) or (row and not claimed):
            raise InputError(
                f"{(row or table.header).where}: {grade.student} is no group in this worksheet, "
                "and no participant has both its name and its number. For group work, keep the "
                "worksheet's Group column. If the name has changed, give the group's name or the "
                "student's email in a `roster id` column of the marks sheet."
            )
    if hand_ins and not found and not any(grade.roster_id for grade in hand_ins):
        raise InputError(
            f"{table.header.where}: no participant and no group fits a hand-in. "
            "Is this the worksheet of another assignment, or has it lost its Group column?"
        )
    return found


def _names(grade: Grade) -> list[str]:
    return [groups.key(name) for name in (grade.roster_id, grade.submission.origin.name) if name]


def _teams(hand_ins: list[Grade], table: Table, end: int) -> dict[str, dict[str, list[Row]]]:
    """The rows of each group, by its key and then by its name."""
    column = table.column(*headings.GROUP)
    if column is None and table.column("grade") is None:
        # In another language it is the column, past the full name, that names the most hand-ins.
        names = {name for grade in hand_ins for name in _names(grade)} - {""}
        cells = {n: {groups.key(row.cells[n]) for row in table.rows} for n in range(2, end)}
        counts = {n: count for n in reversed(cells) if (count := len(cells[n] & names))}
        column = max(counts, key=counts.__getitem__, default=None)
    teams: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in table.rows:
        if column is not None and row.cells[column]:
            teams[groups.key(row.cells[column])][row.cells[column]].append(row)
    return teams


def _agrees(name: str, identifier: str, full_name: str) -> bool:
    """Its words may be in any order, or have a username added. Older releases put GROUP- first."""
    theirs, blind = _words(full_name), [{"participant"}, _words(re.sub(r"\d", "", identifier))]
    endings = [name, *(name[dash.end() :] for dash in re.finditer("-", name))]
    return not name or any(
        words in (theirs, *blind) or len(words & theirs) == min(len(words), len(theirs)) > 1
        for words in filter(None, map(_words, endings))
    )


def _words(name: str) -> set[str]:
    return set(groups.key(name).replace(",", " ").split())
