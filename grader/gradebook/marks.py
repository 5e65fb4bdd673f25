"""The marks sheets. There may be any number, which are read together and never changed here."""

import difflib
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.errors import InputError
from grader.gradebook import headings, sheets
from grader.gradebook.entries import Column, Entries, Entry, Kind, Parser, QuestionPoints
from grader.gradebook.roster import Directory, Evidence, loose
from grader.gradebook.sheets import Row, Tab, Table, label
from grader.results import Origin
from grader.text import listed, shortened

SHEET_NAME = re.compile(r"marks|extensions|times|(extension|overrides?)\.", re.I)
NOTES = re.compile(r"(?<![a-z])notes?(?![a-z])", re.I)
SUMMARIES = ("total", "sum", "average", "mean", "median", "max", "maximum")  # rows, not people
HAND_IN = "hand-in"
FOR_THE_READER = (HAND_IN, "write-up")

Room = dict[str, set[Column]]  # the cells that a sheet has for each student, filled or not


@dataclass
class Marks:
    entries: defaultdict[str, Entries] = field(default_factory=lambda: defaultdict(dict))
    # Rows for students who have no hand-in, by what the row calls them.
    absent: defaultdict[str, Entries] = field(default_factory=lambda: defaultdict(dict))
    sheets: dict[Path, Room] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # the rest was read all the same
    # What was passed over in these sheets: whole tabs, and the rows above a header.
    unread: list[tuple[Path, Tab]] = field(default_factory=list)


def read(folder: Path, students: Directory, parser: Parser) -> Marks:
    reader = SheetReader(students, parser)
    for path in filter(is_sheet, sorted(folder.iterdir())):
        try:
            reader.read_file(path)
        except InputError as error:
            reader.marks.errors.append(str(error))
    return reader.marks


def is_sheet(path: Path) -> bool:
    known = path.suffix.lower() in sheets.READABLE | sheets.UNREADABLE
    return known and bool(SHEET_NAME.match(path.name))


class SheetReader:
    def __init__(self, students: Directory, parser: Parser) -> None:
        self.students, self.parser = students, parser
        self.headings = _headings(list(parser.questions.values()))
        self.marks = Marks()

    def is_header(self, row: list[str]) -> bool:
        kinds = {column.kind for cell in row if (column := self.headings.get(_label(cell)))}
        if not kinds or not headings.is_header(row):
            return False
        fields = set(map(headings.field_of, row))
        # Names beside comments are as likely to be the staff's own notes.
        return bool(fields & set(headings.IDS)) or kinds != {Kind.COMMENT}

    def read_file(self, path: Path) -> None:
        room = self.marks.sheets[path] = {}
        tabs = [(tab, tab.header(self.is_header)) for tab in sheets.tabs(path, self.is_header)]
        if all(start is None for _, start in tabs) and not NOTES.search(path.name):
            wanted = "a `student` column and another, such as `1.1 mark` or `extension`"
            raise sheets.no_header(path, wanted)
        for tab, start in tabs:
            if start is None:
                self.marks.unread.append((path, tab))
            else:
                self.marks.unread.append((path, replace(tab, rows=tab.rows[:start])))
                self.read(table := tab.table(start), room)
                self._check_encoding(tab, table)

    def read(self, table: Table, room: Room) -> None:
        columns = self._columns(table)
        tag, seen = table.column(HAND_IN), dict[str, str]()
        units = {n: _unit(table.header.cells[n]) for n in columns}
        ids = self._who(table)
        doubtful = self.students.doubtful(ids)
        sure = {n for who in {*ids} - doubtful for n in self.students.find(who)}
        for row, who in zip(table.rows, ids, strict=True):
            if self.is_header(row.cells):
                raise InputError(f"{row.where}: a second header. Give each table a sheet or a tab.")
            filled = {n: row.cells[n] for n in columns if row.cells[n]}
            # A total may be meant for somebody with no hand-in, whom only the roster knows.
            has_total = any(columns[n].kind is Kind.TOTAL for n in filled)
            try:
                student = None
                if who and who not in doubtful:
                    student = self._student(who, seen, row, exactly=has_total)
                elif who and filled and not has_total:
                    self._require_other_row(who, sure)
                if filled and not who:
                    raise ValueError("it has entries, but names no student")
            except ValueError as error:
                self.marks.errors.append(f"{row.where}: {error}.")
                continue
            if student is not None:
                room.setdefault(student, set()).update(columns.values())
                entries = self.marks.entries[student]
            elif has_total or (filled and label(who) not in SUMMARIES):
                entries = self.marks.absent[loose(who)]
                told = (
                    "Their total is for `grader gradebook --roster`."
                    if has_total
                    else "Is that misspelt?"
                )
                self.marks.notices.append(f'{row.where}: "{who}" has no hand-in here. {told}')
            else:
                continue
            for n, text in filled.items():
                if units[n] and re.fullmatch(r"\+?[\d.,]{1,6}", text):
                    text = f"{text} {units[n]}"
                self._enter(entries, columns[n], text, row, "" if tag is None else row.cells[tag])

    def _who(self, table: Table) -> list[str]:
        """What each row calls its student: its `student`, or else the id that fits most rows."""
        fields = list(map(headings.field_of, table.header.cells))
        ids = [n for kind in headings.IDS for n, field in enumerate(fields) if field == kind]
        if len({label(table.header.cells[n]) for n in ids}) < len(ids):
            raise InputError(
                f"{table.header.where}: two id columns have the same heading. Remove one, or give "
                "each table a tab of its own."
            )
        choices = [[row.cells[n] for row in table.rows] for n in ids]
        # Where hand-ins have ids, a name could be that of a namesake who handed in nothing.
        if not ids or all(map(_has_only_a_name, self.students.people)):
            said = (dict(zip(fields, row.cells, strict=True)) for row in table.rows)
            choices.append(list(map(headings.full_name, said)))
        if "student" in fields and any(map(self.students.find, choices[0])):
            return choices[0]
        return max(choices, key=lambda texts: sum(bool(self.students.find(t)) for t in texts))

    def _check_encoding(self, tab: Tab, table: Table) -> None:
        """No guess at a code page is sure, and a comment goes to its student as it is read."""
        named = [self.headings.get(label(heading)) for heading in table.header.cells]
        columns = [n for n, column in enumerate(named) if column and column.kind is Kind.COMMENT]
        texts = (row.cells[n] for row in table.rows for n in columns)
        if tab.code_page and (sample := next((text for text in texts if not text.isascii()), "")):
            shown = shortened(re.sub(r"^[\x00-\x7f]{20,} ", "...", sample), 60)
            self.marks.notices.append(
                f"{tab.where} is not in UTF-8, so its encoding was guessed to be {tab.code_page}. "
                f'Students will read "{shown}". If that is garbled, save the sheet again as '
                '"CSV UTF-8" or as .xlsx.'
            )

    def _columns(self, table: Table) -> dict[int, Column]:
        columns: dict[int, Column] = {}
        for n, heading in enumerate(table.header.cells):
            name = _label(heading)
            if column := self.headings.get(name):
                if column in columns.values():
                    raise InputError(f'{table.header.where}: two columns are headed "{column}".')
                columns[n] = column
            elif name in FOR_THE_READER or headings.field_of(heading):
                continue
            elif any(row.cells[n] for row in table.rows):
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

    def _student(self, text: str, seen: dict[str, str], row: Row, *, exactly: bool) -> str | None:
        if text == sheets.UNCALCULATED:
            raise ValueError(f"the id {sheets.NO_VALUE}")
        evidence, positions = self.students.match(Origin(student=text))
        found = [self.students.people[n].student for n in positions]
        if not found or (exactly and evidence in (Evidence.DOMAIN, Evidence.PREFIX)):
            if re.fullmatch(r"\d([.,]\d+)?e\+\d+", text, re.I):
                raise ValueError(f'the spreadsheet has rounded an id to "{text}". Type it as text')
            return None
        if found[1:]:
            raise ValueError(f'"{text}" fits {listed(found)}. Write the id in full, as text')
        if seen.setdefault(found[0], row.where) != row.where:
            raise ValueError(f"{found[0]} already has a row ({seen[found[0]]})")
        return found[0]

    def _require_other_row(self, text: str, with_rows: set[int]) -> None:
        """Only a row of their own shows that a doubtful id is not meant for those whom it fits."""
        if others := {*self.students.find(text)} - with_rows:
            student = self.students.people[min(others)].student
            raise ValueError(
                f'"{text}" has no hand-in, but {student} has. If they are one student, write '
                f"{student} here. If not, give {student} a row too, which may be empty"
            )

    def _enter(self, entries: Entries, column: Column, text: str, row: Row, tag: str) -> None:
        if text == sheets.UNCALCULATED:
            self.marks.errors.append(f"{row.where}: {column} {sheets.NO_VALUE}.")
            return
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


def _has_only_a_name(person: Origin) -> bool:
    return (
        bool(person.platform)
        and person.ids.keys().isdisjoint(headings.IDS)
        and "@" not in person.student
    )


def _unit(heading: str) -> str:
    """Of the bare numbers under a heading such as `extension (days)` or `extension hours`."""
    found = re.fullmatch(r"extensions?[\W_]+(?:in )?(week|day|hour|minute)s?\W*", heading, re.I)
    return f"{found[1].lower()}s" if found else ""


def _label(heading: str) -> str:
    return Kind.EXTENSION if _unit(heading) else label(heading)


def _headings(questions: list[QuestionPoints]) -> dict[str, Column]:
    columns = [Column(kind) for kind in Kind if kind not in (Kind.MARK, Kind.OVERRIDE)]
    columns += [Column(Kind.MARK, q.id) for q in questions if q.written]
    columns += [Column(Kind.OVERRIDE, q.id) for q in questions if q.automatic]
    columns += [Column(Kind.COMMENT, q.id) for q in questions]
    full = {label(str(column)): column for column in columns}
    plurals = {f"{name}s": column for name, column in full.items()}
    bare = {label(column.question): column for column in columns if column.kind is Kind.MARK}
    return bare | plurals | full
