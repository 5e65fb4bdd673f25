"""Who is in the class, and which of them a cell or a hand-in stands for. It never guesses."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from grader.errors import InputError
from grader.gradebook import sheets
from grader.gradebook.sheets import Row, Table, inert, label
from grader.results import Origin
from grader.text import listed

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
# Moodle's number belongs to one assignment, so it says nothing across a term.
LASTING_IDS = ("canvas_id", "email", "sid", "username")
MAX_NAME_WORDS = 12

Key = tuple[str, str]


class Directory:
    """People by their position in `people`. A search gives all who fit equally well."""

    def __init__(self, people: Iterable[Origin] = ()) -> None:
        self.people: list[Origin] = []
        self._index: defaultdict[Key, set[int]] = defaultdict(set)
        self._ids: list[dict[str, str]] = []
        for person in people:
            self.add(person)

    def add(self, person: Origin) -> int:
        self.people.append(person)
        self._ids.append({})
        self.learn(len(self.people) - 1, person)
        return len(self.people) - 1

    def learn(self, position: int, alias: Origin) -> None:
        """Know this person by the ids and the name of one of their hand-ins, too."""
        ids = _ids(alias)
        self._ids[position] = ids | self._ids[position]
        keys = [*ids.items(), *(("id", value) for value in ids.values())]
        keys += [("exact", alias.student), ("exact", inert(alias.student).strip())]
        keys += [("id", loose(alias.student)), *_names(alias)]
        for key in keys:
            if key[1]:
                self._index[key].add(position)

    def find(self, text: str) -> list[int]:
        """Who a typed cell means."""
        return self.match(Origin(student=text))[1]

    def match(self, origin: Origin) -> tuple[int, list[int]]:
        """Who handed this in, after the rank of the evidence: 0 is the strongest."""
        ids = _ids(origin)
        for rank, keys in enumerate(_evidence(origin, ids)):
            found = {position for key in keys for position in self._index.get(key, ())}
            # Short of a shared id, two different ids of one kind mean two people.
            if fits := [n for n in found if rank == 0 or not _differ(ids, self._ids[n])]:
                return rank, sorted(fits)
        return 0, []

    def assign(self, claimants: Mapping[str, Origin], advice: str) -> dict[str, int]:
        """Who each claimant is, if anybody. Of several who fit one person, the best fit counts."""
        claims: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
        for claimant, origin in claimants.items():
            rank, found = self.match(origin)
            if found[1:]:
                candidates = listed([self.people[n].student for n in found])
                raise InputError(f"{claimant} fits {candidates}. {advice}")
            if found:
                claims[found[0]].append((rank, claimant))
        positions = {}
        for n, ranked in claims.items():
            best = [claimant for rank, claimant in ranked if rank == min(ranked)[0]]
            if best[1:]:
                raise InputError(f"{listed(best)} each fit {self.people[n].student}. {advice}")
            positions[best[0]] = n
        return positions


def loose(text: str) -> str:
    """An id without what spreadsheets change: letter case, leading zeros, a leading apostrophe."""
    text = unicodedata.normalize("NFKC", text).strip().lstrip("'").casefold()
    digits = re.fullmatch(r'=?"?(\d+)(?:\.0+)?"?', text)
    return (digits[1].lstrip("0") or "0") if digits else text


def _evidence(origin: Origin, ids: dict[str, str]) -> Iterator[list[Key]]:
    yield list(ids.items())
    yield [("exact", origin.student)]
    yield [("id", loose(origin.student)), *(("id", ids[k]) for k in ids if k != "canvas_id")]
    yield _names(origin)


def _ids(origin: Origin) -> dict[str, str]:
    return {kind: loose(origin.ids[kind]) for kind in LASTING_IDS if origin.ids.get(kind)}


def _differ(ours: dict[str, str], theirs: dict[str, str]) -> bool:
    return any(theirs.get(kind, value) != value for kind, value in ours.items())


def _names(origin: Origin) -> list[Key]:
    """The same for "Sample One", "One, Sample" and Canvas's "onesample_1001"."""
    if origin.name or " " in origin.student:
        words = re.findall(r"[^\W_]+", loose(origin.name or origin.student))[:MAX_NAME_WORDS]
    elif origin.platform == "canvas" and origin.ids:
        words = [loose(origin.student.rpartition("_")[0])]
    else:
        words = []
    return [("name", "".join(words[n:] + words[:n])) for n in range(len(words))]


def read(path: Path) -> Directory:
    """A table with a header, Canvas's gradebook export, or Autolab's roster."""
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
        columns["group"] = table.column("group", "group name", "team")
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
            group = said.get("group", "")
            found.append((row, Origin(student=student, name=name, ids=ids, group=group)))
    return found


def is_canvas(row: list[str]) -> bool:
    labels = [label(cell) for cell in row if cell]
    begins = labels[:2] == ["student", "id"] or labels[:3] == ["lastname", "firstname", "id"]
    return begins and {"section", "sis login id"} <= set(labels)


def _is_header(row: list[str]) -> bool:
    return any(label(cell) in labels for cell in row for labels in HEADINGS.values())


def _is_autolab(row: list[str]) -> bool:
    return len(row) == AUTOLAB_WIDTH and "@" in row[AUTOLAB_COLUMNS["email"]]
