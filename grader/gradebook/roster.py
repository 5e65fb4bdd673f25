"""The class list: a table with a header, Canvas's gradebook export, or Autolab's roster."""

from pathlib import Path

from grader.errors import InputError
from grader.gradebook import sheets
from grader.gradebook.people import Directory
from grader.gradebook.sheets import Row, Table, label
from grader.results import Origin

HEADINGS = {
    "student": ("student", "id"),
    "username": ("username", "user name", "login", "login id", "sis login id", "netid"),
    "sid": ("sid", "student id", "student number", "id number", "sis user id"),
    "email": ("email", "e-mail", "email address", "e-mail address"),
    "name": ("name", "full name", "student name"),
    "first": ("first name", "firstname", "given name"),
    "last": ("last name", "lastname", "surname", "family name"),
}
CANVAS_HEADINGS = HEADINGS | {"student": (), "canvas_id": ("id",), "name": ("student",)}
AUTOLAB_COLUMNS = {"email": 1, "last": 2, "first": 3}
AUTOLAB_WIDTH = 11


def read(path: Path) -> Directory:
    wanted = "a column headed student, id, email, username or name"
    table, *others = sheets.read(path, lambda row: _is_header(row) or _is_autolab(row), wanted)
    if others:
        raise InputError(f"{others[0].header.where}: a second class list. Keep only one tab.")
    directory = Directory()
    seen: dict[tuple[str, ...], Row] = {}
    for row, person in people(table):
        first = seen.setdefault((person.student, *person.ids.values()), row)
        if first is not row:
            raise InputError(f"{row.where}: {person.student} is listed twice ({first.where}).")
        directory.add(person)
    if not directory.people:
        raise InputError(f"{path} lists no students.")
    return directory


def people(table: Table) -> list[tuple[Row, Origin]]:
    """Each row that names somebody, with what it says of them."""
    rows = table.rows
    columns: dict[str, int | None]
    if _is_autolab(table.header.cells):  # it has no header, so that row is a student
        columns, rows = dict(AUTOLAB_COLUMNS), [table.header, *rows]
    else:
        headings = CANVAS_HEADINGS if is_canvas(table.header.cells) else HEADINGS
        columns = {field: table.column(*labels) for field, labels in headings.items()}
        if headings is HEADINGS and table.column("student") is not None:
            columns["sid"] = table.column(*HEADINGS["sid"], "id")

    found = []
    for row in rows:
        said = {field: row.cells[n] for field, n in columns.items() if n is not None}
        name = said.get("name") or f"{said.get('first', '')} {said.get('last', '')}".strip()
        ids = {k: said[k] for k in ("username", "email", "sid", "canvas_id") if said.get(k)}
        student = said.get("student") or next(iter(ids.values()), name)
        # Canvas keeps the points possible in a row with no id.
        if student and said.get("canvas_id") != "":
            found.append((row, Origin(student=student, name=name, ids=ids)))
    return found


def is_canvas(row: list[str]) -> bool:
    labels = [label(cell) for cell in row if cell]
    begins = labels[:2] == ["student", "id"] or labels[:3] == ["lastname", "firstname", "id"]
    return begins and {"section", "sis login id"} <= set(labels)


def _is_header(row: list[str]) -> bool:
    return any(label(cell) in labels for cell in row for labels in HEADINGS.values())


def _is_autolab(row: list[str]) -> bool:
    return len(row) == AUTOLAB_WIDTH and "@" in row[AUTOLAB_COLUMNS["email"]]
