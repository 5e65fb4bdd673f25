"""Tables, read as people save them and written so that no cell becomes a formula."""

import codecs
import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import islice
from pathlib import Path
from statistics import median_high
from typing import Any

from grader.errors import InputError
from grader.gradebook.cells import stored
from grader.text import decode_among, printable

READABLE = {".csv", ".tsv", ".txt", ".xlsx", ".xlsm"}
UNREADABLE = {".xls", ".ods", ".numbers", ".xlsb", ".fods", ".gsheet"}
MAX_BYTES = 100_000_000  # for a workbook, once unpacked
MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
HEADER_WITHIN = 1000  # rows
# Other one-byte code pages are left out: a few accents do not tell them from the first, so trying
# them would garble French as Cyrillic.
CODE_PAGES = ["cp1252", "cp932", "cp949", "gbk", "big5"]
UNCALCULATED = "#UNCALCULATED"  # stands for a formula that was saved without its value
NO_VALUE = "is a formula with no saved value. Open the workbook in a spreadsheet, and save it"

IsHeader = Callable[[list[str]], bool]


@dataclass
class Row:
    where: str  # "marks.csv, row 7", to begin a message with
    cells: list[str]  # trimmed and, in a table, as many as the header has


@dataclass
class Table:
    header: Row
    rows: list[Row]

    def column(self, *labels: str) -> int | None:
        """The position of the first of these headings that the table has."""
        found = [label(cell) for cell in self.header.cells]
        return next((found.index(wanted) for wanted in labels if wanted in found), None)


@dataclass
class Tab:
    """A tab of a workbook, or a whole CSV file."""

    where: str
    title: str  # empty for a CSV file, and for a workbook's only tab
    rows: list[Row]  # those that are not blank, each as long as it was
    is_text: bool = False
    code_page: str = ""  # a guess, made where the text is not Unicode

    def header(self, is_header: IsHeader) -> int | None:
        first = enumerate(self.rows[:HEADER_WITHIN])
        return next((n for n, row in first if is_header(row.cells)), None)

    def table(self, start: int) -> Table:
        """With the row at this position as its header."""
        header = self.rows[start]
        body = [row for row in self.rows[start + 1 :] if row.cells != header.cells]
        width = len(header.cells)
        usual = max(width, min((len(row.cells) for row in body), default=0))
        for row in body:
            # A comma typed into a cell, as in 4,5, moves every later cell along by one.
            if self.is_text and (any(row.cells[width:]) or len(row.cells) > usual):
                raise InputError(
                    f"{row.where}: it has {len(row.cells)} cells, and the header has {width}. "
                    "Put quotation marks around a cell that holds the separator."
                )
            if any(row.cells[width:]):
                width = len(row.cells)
        _within(self.where, len(body) * width, MAX_CELLS, "cells")
        header, *body = (Row(r.where, (r.cells + [""] * width)[:width]) for r in (header, *body))
        return Table(header, body)


def label(heading: str) -> str:
    """A heading without its letter case, its spacing or a remark in brackets at its end."""
    plain = unicodedata.normalize("NFKC", heading).casefold().replace("_", " ")
    words = re.sub(r"\([^()]*\)\W*$", "", plain).split()
    return " ".join(words).rstrip(":")


def read(path: Path, is_header: IsHeader, header: str) -> list[Table]:
    """The table in a CSV file, or one for each tab of a workbook that has such a header."""
    if found := tables(tabs(path, is_header), is_header):
        return found
    raise no_header(path, header)


def tables(found: list[Tab], is_header: IsHeader) -> list[Table]:
    return [tab.table(start) for tab in found if (start := tab.header(is_header)) is not None]


def no_header(path: Path, header: str) -> InputError:
    return InputError(f"{path}: no header found. One of its first rows must have {header}.")


def tabs(path: Path, is_header: IsHeader) -> list[Tab]:
    """Every tab, hidden or not. A header, if there is one, tells a CSV file's separator."""
    suffix = path.suffix.lower()
    try:
        _within(path, path.stat().st_size, MAX_BYTES, "bytes")
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    if content.startswith(codecs.BOM_UTF16_LE):  # even as .xls, which Blackboard calls it
        return [_delimited(path, content, is_header)]
    if suffix in UNREADABLE:
        raise InputError(f"{path}: {path.suffix} files cannot be read. Save it as .xlsx or .csv.")
    if zipfile.is_zipfile(io.BytesIO(content)) or suffix.startswith(".xls"):
        return _workbook(path, content)
    return [_delimited(path, content, is_header)]


def as_csv(rows: Iterable[Sequence[str]]) -> bytes:
    """The byte-order mark makes Excel read UTF-8."""
    return for_upload((map(inert, row) for row in rows), "utf-8-sig")


def for_upload(rows: Iterable[Iterable[str]], encoding: str) -> bytes:
    """Cells just as they are: a platform would store the apostrophe that `as_csv` can add."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(rows)
    return buffer.getvalue().encode(encoding)


def inert(cell: str) -> str:
    """Text that a spreadsheet shows as text, even if it splits the line at semicolons or tabs."""
    if re.fullmatch(r"-?[\d.]*", cell):
        return cell
    return re.sub(r"""(^|[;\t\n])(?=[ "]*[=+@-])""", r"\1'", printable(cell))


def _delimited(path: Path, content: bytes, is_header: IsHeader) -> Tab:
    text, encoding = decode_among(content, CODE_PAGES)
    lines = [line[:100_000] for line in islice(filter(str.strip, io.StringIO(text)), HEADER_WITHIN)]

    def fit(delimiter: str) -> tuple[bool, int]:
        """The width of the header or, without one, the usual width of a row."""
        widths = [1]
        for line in lines:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            if is_header([cell.strip() for cell in cells]):
                return True, len(cells)
            widths.append(len(cells))
        return False, median_high(widths)

    delimiter = max(",;\t|", key=fit)
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    grid: list[list[str]] = []
    try:
        grid.extend(_bounded(path, rows))
    except csv.Error as error:
        raise InputError(
            f"{path}, row {len(grid) + 1}: {error}. Look for a stray quotation mark."
        ) from None
    code_page = "" if encoding.lower().startswith("utf") else encoding
    return Tab(str(path), "", _filled(str(path), grid), is_text=True, code_page=code_page)


def _workbook(path: Path, content: bytes) -> list[Tab]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _within(path, sum(entry.file_size for entry in archive.infolist()), MAX_BYTES, "bytes")
            # Libraries leave formulas to the next program that opens the file, and store 0.
            uncalculated = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        with warnings.catch_warnings(action="ignore"):
            saved, typed = _worksheets(content, values=True), _worksheets(content, values=False)
            found = []
            for tab, formulas in zip(saved, typed, strict=True):
                title = tab.title if saved[1:] else ""
                kind = "tab" if tab.sheet_state == "visible" else "hidden tab"
                where = f"{path}, {kind} {title}" if title else str(path)
                grid = _bounded(path, _values(tab, formulas, uncalculated=uncalculated))
                found.append(Tab(where, title, _filled(where, grid)))
            return found
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"{path} is not a whole .xlsx workbook: {error}") from None


def _worksheets(content: bytes, *, values: bool) -> list[Any]:
    import openpyxl  # slow to import, and most sheets are CSV

    found: list[Any] = openpyxl.load_workbook(
        io.BytesIO(content), True, data_only=values
    ).worksheets
    for tab in found:
        tab.reset_dimensions()  # some programs state a wrong size
    return found


def _values(saved: Any, typed: Any, *, uncalculated: bool) -> Iterator[list[str]]:
    def text(cell: Any, source: Any) -> str:
        # A formula that gives "" is saved with no value either, but as text.
        is_empty = cell.value is None and cell.data_type != "str"
        if source.data_type == "f" and (is_empty or (uncalculated and cell.value == 0)):
            return UNCALCULATED
        return _shown(cell)

    for cells, sources in zip(saved.rows, typed.rows, strict=True):
        yield list(map(text, cells, sources))


def _shown(cell: Any) -> str:
    """A workbook's cell as its author sees it, where that differs from what is stored."""
    match cell.value:
        case None:
            return ""
        case datetime() as value if (
            value.time() == time() and "h" not in cell.number_format.lower()
        ):
            return value.date().isoformat()
        case datetime() as value:
            return stored(value)
        case timedelta() as value:
            return "{} h {} min".format(*divmod(round(value / timedelta(minutes=1)), 60))
        case int() | float() as value if "%" in cell.number_format:
            return f"{value:.0%}"
        case float() as value if value.is_integer():
            return str(int(value))
        case value:
            return str(value)


def _bounded(path: Path, rows: Iterable[list[str]]) -> Iterator[list[str]]:
    filled = cells = 0
    for row in rows:
        filled += any(row)
        cells += len(row) or 1
        _within(path, filled, MAX_ROWS, "rows")
        _within(path, cells, MAX_CELLS, "cells")
        yield row


def _within(path: Path | str, amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise InputError(f"{path} is past the limit of {limit:,} {unit}.")


def _filled(where: str, grid: Iterable[list[str]]) -> list[Row]:
    return [
        Row(f"{where}, row {n}", [cell.strip() for cell in cells])
        for n, cells in enumerate(grid, start=1)
        if any(cell.strip() for cell in cells)
    ]
