"""What lies in a results folder unread, though it looks as if it was meant to count.

Nothing here is applied. What could make a total wrong is an error, and the rest is a notice.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from grader import receipts
from grader.errors import InputError
from grader.files import DOCUMENTS, file_hash
from grader.gradebook import durations, headings, marks, policy, sheets
from grader.gradebook.entries import EXCUSED, Column, Entry, Kind, Parser
from grader.gradebook.marks import NOTES, Marks
from grader.gradebook.roster import Directory
from grader.gradebook.sheets import Row, Tab, label
from grader.text import decode, shortened

OUR_FOLDERS = ("feedback", "students", "writeups", "writeup-viewers", receipts.EDITED)
OUR_FILES = re.compile(r"grades\.csv|similarity(-\d+)?\.csv|left-out\.txt|.*-upload\.csv")
# A heading from each of our own tables, and from each platform's export.
EXPORTED = {"term percent", "automatic", "sis login id", "maximum grade", "submission id"}
EXPORTED |= {"last downloaded from this course", "end-of-line indicator", "last access"}
EXPORTED |= {"penalty late days", "points awarded", "total lateness"}
# Words that people, file managers and spreadsheets put in the name of a copy.
COPY = re.compile(
    r"(?<![^\W\d_])(copy|backups?|bak|old|orig|archived?|kopie|copie|c[oó]pia|копия)(?![^\W\d_])"
    r"|副本|コピー",
    re.I,
)
# Words in a name or a heading. A mark that is not read leaves its total pending, but these do not.
CHANGES_A_TOTAL = re.compile(
    r"(?<![a-z])(exten[dst]|ext\b|late(?![a-z]|.penalt)|deadline|overrid|excus|grace.day|slip.day)",
    re.I,
)
MAY_CHANGE_A_TOTAL = re.compile(
    r"(?<![a-z])(extra(?!c)|due|until|exception|submitted|handed|penalt|regrad|adjust|accommodat"
    r"|bonus)",
    re.I,
)
CLASS_LIST = re.compile(r"roster|section|group|team", re.I)
LIKE_A_SHEET = re.compile(r"(?<![a-z])(marks|extension|override)", re.I)  # anywhere in a name
DECISIVE = (Kind.EXTENSION, Kind.SUBMITTED, Kind.TOTAL)  # headings, whoever the rows name
MARKS = re.compile(r"(?<![a-z])(mark(?!er)|score|grade(?!r)|points|comments)|^q ?\d", re.I)
POLICY = re.compile(r"(?mi)^\W*((due|void|keeps)\W* *(=|: *[\"\[{\d])|\[+(late|keeps)\])")
TABLES = {"", *sheets.READABLE, *sheets.UNREADABLE}
NOT_TABLES = {*DOCUMENTS, ".md", ".html", ".json", ".toml", ".yaml"}
MAX_BYTES_UNNAMED = 2_000_000  # a larger table is data, unless its name says otherwise
PUT_AWAY = "move it into a folder named backup"


def check(folder: Path, students: Directory, parser: Parser, counted: Marks) -> None:
    """Adds to the errors and the notices of the sheets that were read."""
    checker = _Checker(folder, students, parser, counted)
    for path, tab in counted.unread:
        checker.tab(path, tab)
    for path in files(folder):
        if _is_policy(path) and not _is_document(path):
            checker.policy(path)
        elif path not in counted.sheets:
            checker.file(path)


def files(folder: Path) -> Iterator[Path]:
    """Every sheet and policy, read or not. Deep down, where hand-ins may lie, the name must fit."""
    for parent, folders, names in os.walk(folder):
        here = Path(parent).relative_to(folder)
        folders[:] = sorted(name for name in folders if _is_searched(Path(parent, name)))
        for name in sorted(names):
            path = Path(parent, name)
            is_ours = not here.parts and OUR_FILES.fullmatch(name) and not marks.is_sheet(path)
            if is_ours or name.startswith((".", "~$")) or not path.is_file():
                continue
            is_table = path.suffix.lower() in TABLES
            if len(here.parts) > 1:
                is_wanted = is_table and bool(LIKE_A_SHEET.search(name))
            else:
                is_wanted = is_table or _is_policy(path) or _is_document(path)
            if is_wanted:
                yield path


def edited_grades(folder: Path) -> list[str]:
    """For the commands that write no reports, and so would not come upon it."""
    found = sorted(folder.glob(f"{receipts.EDITED}/grades*.csv"))
    now = file_hash(folder / "grades.csv")
    if now and now != receipts.read(folder).get("grades.csv", now):
        found.append(folder / "grades.csv")
    return [
        f"{path} was changed by hand, and nothing in it counts. To set a total, use "
        "`total override` in the marks sheet or in `grader mark`."
        for path in found
    ]


def _is_searched(folder: Path) -> bool:
    has_its_own = any(
        os.access(folder / name, os.F_OK) for name in ("results.json", "assignment.toml")
    )
    is_ours = has_its_own or folder.name in OUR_FOLDERS
    return not (is_ours or folder.name.startswith((".", "__")) or COPY.search(folder.name))


def _is_named_to_count(name: str) -> bool:
    return bool(CHANGES_A_TOTAL.search(name) or LIKE_A_SHEET.search(name))


def _is_document(path: Path) -> bool:
    """Named like a sheet, as extensions.docx is, but of another kind."""
    is_named = LIKE_A_SHEET.search(path.name) and not NOTES.search(path.name)
    return path.suffix.lower() in NOT_TABLES and bool(is_named)


def _is_policy(path: Path) -> bool:
    is_text = path.suffix.lower() in ("", ".txt", ".tml", ".yaml", ".yml", ".json", ".ini")
    return path.suffix.lower() == ".toml" or (is_text and "policy" in path.name.lower())


class _Checker:
    def __init__(self, folder: Path, students: Directory, parser: Parser, counted: Marks) -> None:
        self.folder, self.students, self.parser, self.counted = folder, students, parser, counted
        self.is_header = marks.SheetReader(students, parser).is_header

    def policy(self, path: Path) -> None:
        real = self.folder / policy.FILE
        with suppress(OSError):
            is_spare = real.exists() and (
                COPY.search(path.name) or file_hash(path) == file_hash(real)
            )
            if not is_spare and POLICY.search(decode(path.read_bytes())):
                self.counted.errors.append(
                    f"{path} looks like a policy, but only {real} is read. "
                    f"Rename it, or {PUT_AWAY}."
                )

    def file(self, path: Path) -> None:
        name = str(path.relative_to(self.folder))
        if _is_document(path):
            self.counted.notices.append(
                f"{path} is not a sheet, so nothing in it counts. Enter it in one, or {PUT_AWAY}."
            )
            return
        try:
            if path.stat().st_size > MAX_BYTES_UNNAMED and not _is_named_to_count(name):
                return
            for tab in sheets.tabs(path, self.is_header):
                self.tab(path, tab)
        except (InputError, FileNotFoundError) as error:
            is_error = _is_named_to_count(name)
            is_workbook = path.suffix.lower() in sheets.UNREADABLE
            if (is_error or is_workbook) and not (COPY.search(name) or NOTES.search(name)):
                self._say(path, f"{error} If it is not to count, {PUT_AWAY}.", is_error=is_error)

    def tab(self, path: Path, tab: Tab) -> None:
        name = f"{path.relative_to(self.folder)} {tab.title}"
        if (start := tab.header(self.is_header)) is not None:
            self._compare(path, tab, start, name)
        elif path in self.counted.sheets or not COPY.search(name):
            # The name of a workbook that is read says nothing of its other tabs.
            self._look_at(path, tab, tab.title if path in self.counted.sheets else name)

    def _compare(self, path: Path, tab: Tab, start: int, name: str) -> None:
        """It could be read. That is harmless if each of its entries counts already."""
        reader, counted = marks.SheetReader(self.students, self.parser), self.counted
        try:
            reader.read(tab.table(start), {})
        except InputError as error:
            reader.marks.errors.append(str(error))
        is_copy, found = bool(COPY.search(name)), reader.marks
        remarks = [] if is_copy else [(True, error) for error in found.errors]  # (is_error, text)
        for ours, theirs in ((counted.entries, found.entries), (counted.absent, found.absent)):
            for student, entries in theirs.items():
                for column, entry in entries.items():
                    known = ours.get(student, {}).get(column)
                    if known and known.value == entry.value:
                        continue
                    if column.kind is not Kind.COMMENT:  # a copy is expected to be out of date
                        remarks.append((not (known and is_copy), _said(student, column, entry)))
                    elif not NOTES.search(name):
                        remarks.append((False, _said(student, column, entry)))
        if remarks:
            is_error, remark = max(remarks, key=lambda remark: remark[0])
            advice = (
                f"Only sheets directly in {self.folder} whose names begin with marks, extensions "
                f"or times are read. Name it so, or {PUT_AWAY}."
            )
            self._say(path, f"{remark} {advice}", is_error=is_error)

    def _look_at(self, path: Path, tab: Tab, name: str) -> None:
        """It has no header that we know, so its name, its headings and its cells must tell."""
        above: dict[int, str] = {}
        doubt, is_named = "", CHANGES_A_TOTAL.search(name)
        for row in tab.rows:
            values, has_student = self._values(row, name)
            if not (has_student or is_named or EXPORTED.isdisjoint(map(label, row.cells))):
                return
            if not has_student and all(MARKS.search(label(value)) for value in values.values()):
                above |= {n: c for n, c in enumerate(row.cells) if 0 < len(c.split()) <= 5}
                continue
            for n, value in values.items():
                heading = above.get(n, "")
                if NOTES.search(words := f"{name} {heading}") or headings.field_of(heading):
                    continue
                is_meant = CHANGES_A_TOTAL.search(words) or (not heading and _is_allowance(value))
                if (has_student and is_meant) or (
                    label(heading) in DECISIVE and any(row.cells[:n])
                ):
                    self._say(path, _without_header(tab, row, value), is_error=True)
                    return
                if not doubt and (_may_count(words, above) if has_student else is_named):
                    doubt = _without_header(tab, row, value)
        if doubt:
            self._say(path, doubt, is_error=False)

    def _say(self, path: Path, text: str, *, is_error: bool) -> None:
        """A file that lies deep may be a student's, and must not hold up the class."""
        is_near = len(path.relative_to(self.folder).parts) <= 2
        (self.counted.errors if is_error and is_near else self.counted.notices).append(text)

    def _values(self, row: Row, name: str) -> tuple[dict[int, str], bool]:
        """Its cells that could be entries, by position, and whether another names a student."""
        cells = row.cells
        if not cells[1:] and CHANGES_A_TOTAL.search(name):  # a line such as "ada: 2 days"
            cells = re.split(r"[\s:]+", cells[0], maxsplit=1)
        who = [n for n, cell in enumerate(cells) if cell and self.students.find(cell)]
        values = {n: cell for n, cell in enumerate(cells) if n not in who[:1] and _is_value(cell)}
        if who and not cells[1:] and CHANGES_A_TOTAL.search(name):  # a list of the excused
            return {0: cells[0]}, True
        return values, bool(who)


def _may_count(words: str, above: dict[int, str]) -> bool:
    """Any value beside a student may, but a class list has years and rooms too."""
    fields = set(filter(None, map(headings.field_of, above.values())))
    is_class_list = not above or len(fields) > 1 or CLASS_LIST.search(words)
    return not is_class_list or bool(MARKS.search(words) or MAY_CHANGE_A_TOTAL.search(words))


def _said(student: str, column: Column, entry: Entry) -> str:
    return (
        f'{entry.where}: the {column} "{shortened(entry.text, 40)}" for {student} does not count.'
    )


def _without_header(tab: Tab, row: Row, value: str) -> str:
    otherwise = "" if tab.title else f", or {PUT_AWAY}"
    return (
        f'{row.where}: "{shortened(value, 40)}" does not count, since no header that can be read '
        "is above it. That needs `student` and, for example, `extension` or `1.1 mark`. "
        f"If it is not to count, head its column `notes`{otherwise}."
    )


def _is_value(cell: str) -> bool:
    is_number = bool(re.search(r"(?<!\w)\d", cell)) and len(cell.split()) <= 6
    return (
        is_number
        or cell.lower() in ("yes", "y", "x", "true", sheets.UNCALCULATED.lower())
        or _is_allowance(cell)
    )


def _is_allowance(cell: str) -> bool:
    """More time, or `excused`."""
    with suppress(ValueError):
        is_section = re.fullmatch(r"\d[A-Z]", cell)
        return cell.lower() == EXCUSED or (any(durations.parse(cell) or ()) and not is_section)
    return False
