"""The marks sheets. There may be any number, which are read together and never changed here."""

import difflib
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import InputError
from grader.gradebook import sheets
from grader.gradebook.entries import Column, Entries, Entry, Kind, Parser, QuestionPoints
from grader.gradebook.roster import Directory, loose
from grader.gradebook.sheets import Row, Table, label
from grader.text import listed, shortened

SHEET_NAMES = ("marks", "extensions", "times")
STUDENT = ("student", "student id", "id", "username", "email", "email address")
HAND_IN = "hand-in"
FOR_THE_READER = (*STUDENT, HAND_IN, "name", "write-up")

Room = dict[str, set[Column]]  # the cells that a sheet has for each student, filled or not


@dataclass
class Marks:
    entries: defaultdict[str, Entries] = field(default_factory=lambda: defaultdict(dict))
    # Rows for students who have no hand-in, by what the row calls them.
    absent: defaultdict[str, Entries] = field(default_factory=lambda: defaultdict(dict))
    sheets: dict[Path, Room] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # the rest was read all the same


def read(folder: Path, students: Directory, parser: Parser) -> Marks:
    reader = _Reader(students, parser)
    wanted = "a `student` column and another, such as `1.1 mark` or `extension`"
    for path in filter(is_sheet, sorted(folder.iterdir())):
        room = reader.marks.sheets[path] = {}
        try:
            for table in sheets.read(path, reader.is_header, wanted):
                reader.read(table, room)
        except InputError as error:
            reader.marks.errors.append(str(error))
    return reader.marks


def is_sheet(path: Path) -> bool:
    known = path.suffix.lower() in sheets.READABLE | sheets.UNREADABLE
    return known and path.name.lower().startswith(SHEET_NAMES)


class _Reader:
    def __init__(self, students: Directory, parser: Parser) -> None:
        self.students, self.parser = students, parser
        self.headings = _headings(list(parser.questions.values()))
        self.marks = Marks()

    def is_header(self, row: list[str]) -> bool:
        labels = {label(cell) for cell in row}
        return bool(labels & set(STUDENT)) and bool(labels & self.headings.keys())

    def read(self, table: Table, room: Room) -> None:
        columns = self._columns(table)
        who, tag = table.column(*STUDENT) or 0, table.column(HAND_IN)
        seen: dict[str, str] = {}
        for row in table.rows:
            filled = {column: row.cells[n] for n, column in columns.items() if row.cells[n]}
            try:
                student = self._student(row.cells[who], seen, row) if row.cells[who] else None
                if filled and not row.cells[who]:
                    raise ValueError("it has entries, but names no student")
            except ValueError as error:
                self.marks.errors.append(f"{row.where}: {error}.")
                continue
            if student is not None:
                room.setdefault(student, set()).update(columns.values())
                entries = self.marks.entries[student]
            elif filled:
                entries = self.marks.absent[loose(row.cells[who])]
                self.marks.notices.append(
                    f'{row.where}: "{row.cells[who]}" has no hand-in here. Is that misspelt?'
                )
            else:
                continue
            for column, text in filled.items():
                self._enter(entries, column, text, row, "" if tag is None else row.cells[tag])

    def _columns(self, table: Table) -> dict[int, Column]:
        columns: dict[int, Column] = {}
        for n, heading in enumerate(table.header.cells):
            name = label(heading)
            if column := self.headings.get(name):
                if column in columns.values():
                    raise InputError(f'{table.header.where}: two columns are headed "{column}".')
                columns[n] = column
            elif name not in FOR_THE_READER and any(row.cells[n] for row in table.rows):
                self._unknown_column(table.header, n)
        return columns

    def _unknown_column(self, header: Row, position: int) -> None:
        name = label(heading := header.cells[position])
        general = [str(column) for column in self.headings.values() if not column.question]
        near = difflib.get_close_matches(name, general, 1, 0.8)
        if near and not re.search(r"\d", name):
            raise InputError(f'{header.where}: "{heading}" is no column. Did you mean "{near[0]}"?')
        if not name.startswith("note"):
            self.marks.notices.append(
                f'{header.where}: column {position + 1}, "{heading}", is not one of this '
                "assignment's, so nothing in it counts."
            )

    def _student(self, text: str, seen: dict[str, str], row: Row) -> str | None:
        found = [self.students.people[n].student for n in self.students.find(text)]
        if not found:
            if re.fullmatch(r"\d([.,]\d+)?e\+\d+", text, re.I):
                raise ValueError(f'the spreadsheet has rounded an id to "{text}". Type it as text')
            return None
        if found[1:]:
            raise ValueError(f'"{text}" fits {listed(found)}. Write the id in full, as text')
        if seen.setdefault(found[0], row.where) != row.where:
            raise ValueError(f"{found[0]} already has a row ({seen[found[0]]})")
        return found[0]

    def _enter(self, entries: Entries, column: Column, text: str, row: Row, tag: str) -> None:
        said = f'{row.where}: {column} "{shortened(text, 40)}"'
        try:
            entry = Entry(self.parser.value(column, text), text, row.where, tag.lower())
        except ValueError as error:
            self.marks.errors.append(f"{said} {error}.")
            return
        if (first := entries.setdefault(column, entry)).value != entry.value:
            self.marks.errors.append(
                f"{said} disagrees with {first.where}. Clear one of them, or if one sheet is an "
                "old copy, move it out of the folder."
            )


def _headings(questions: list[QuestionPoints]) -> dict[str, Column]:
    columns = [Column(kind) for kind in Kind if kind not in (Kind.MARK, Kind.OVERRIDE)]
    columns += [Column(Kind.MARK, q.id) for q in questions if q.written]
    columns += [Column(Kind.OVERRIDE, q.id) for q in questions if q.automatic]
    columns += [Column(Kind.COMMENT, q.id) for q in questions]
    headings = {label(str(column)): column for column in columns}
    plurals = {f"{name}s": column for name, column in headings.items()}
    bare = {label(column.question): column for column in columns if column.kind is Kind.MARK}
    return bare | plurals | headings
