"""Tables, read as people save them and written so that no cell becomes a formula."""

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
from typing import Any

from grader.errors import InputError
from grader.gradebook.cells import stored
from grader.text import decode, printable

READABLE = {".csv", ".tsv", ".txt", ".xlsx", ".xlsm"}
UNREADABLE = {".xls", ".ods", ".numbers"}
MAX_BYTES = 100_000_000  # for a workbook, once unpacked
MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
HEADER_WITHIN = 50  # rows

Grid = list[list[str]]


@dataclass
class Row:
    where: str  # "marks.csv, row 7", to begin a message with
    cells: list[str]  # trimmed, and as many as the header has


@dataclass
class Table:
    header: Row
    rows: list[Row]

    def column(self, *labels: str) -> int | None:
        """The position of the first of these headings that the table has."""
        found = [label(cell) for cell in self.header.cells]
        return next((found.index(wanted) for wanted in labels if wanted in found), None)


def label(heading: str) -> str:
    """A heading without its letter case, its spacing or a remark in brackets at its end."""
    plain = unicodedata.normalize("NFKC", heading).casefold().replace("_", " ")
    words = re.sub(r"\([^()]*\)\W*$", "", plain).split()
    return " ".join(words).rstrip(":")


def read(path: Path, is_header: Callable[[list[str]], bool], header: str) -> list[Table]:
    """The table in a CSV file, or one for each tab of a workbook that has such a header."""
    if path.suffix.lower() in UNREADABLE:
        raise InputError(f"{path}: {path.suffix} files cannot be read. Save it as .xlsx or .csv.")
    try:
        _within(path, path.stat().st_size, MAX_BYTES, "bytes")
        if zipfile.is_zipfile(path) or path.suffix.lower().startswith(".xls"):
            found = [_table(name, grid, is_header) for name, grid in _tabs(path)]
        else:
            found = [_delimited(path, is_header)]
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None
    if tables := [table for table in found if table]:
        return tables
    raise InputError(f"{path}: no header found. One of its first rows must have {header}.")


def as_csv(rows: Iterable[Sequence[str]], *, bom: bool = True) -> bytes:
    """The byte-order mark makes Excel read UTF-8. Platforms want it left out."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([inert(cell) for cell in row] for row in rows)
    return buffer.getvalue().encode("utf-8-sig" if bom else "utf-8")


def inert(cell: str) -> str:
    """Text that a spreadsheet shows as text, even if it splits the line at semicolons or tabs."""
    if re.fullmatch(r"-?[\d.]*", cell):
        return cell
    return re.sub(r"""(^|[;\t\n])(?=[ "]*[=+@-])""", r"\1'", printable(cell))


def _delimited(path: Path, is_header: Callable[[list[str]], bool]) -> Table | None:
    text = decode(path.read_bytes())

    def header_width(delimiter: str) -> int:
        for line in islice(filter(str.strip, io.StringIO(text)), HEADER_WITHIN):
            cells = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True))
            if is_header([cell.strip() for cell in cells]):
                return len(cells)
        return 0

    delimiter = max(",;\t|", key=header_width)
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    grid: Grid = []
    try:
        grid.extend(_bounded(path, rows))
    except csv.Error as error:
        raise InputError(
            f"{path}, row {len(grid) + 1}: {error}. Look for a stray quotation mark."
        ) from None
    return _table(str(path), grid, is_header, ragged=False)


def _tabs(path: Path) -> list[tuple[str, Grid]]:
    import openpyxl  # slow to import, and most sheets are CSV

    try:
        with zipfile.ZipFile(path) as archive:
            _within(path, sum(entry.file_size for entry in archive.infolist()), MAX_BYTES, "bytes")
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            tabs: list[Any] = openpyxl.load_workbook(file, True, data_only=True).worksheets
            for tab in tabs:
                tab.reset_dimensions()  # some programs state a wrong size
            return [
                (
                    f"{path}, tab {tab.title}" if tabs[1:] else str(path),
                    list(_bounded(path, ([_shown(cell) for cell in row] for row in tab.rows))),
                )
                for tab in tabs
            ]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"{path} is not a whole .xlsx workbook: {error}") from None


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


def _table(
    name: str, grid: Grid, is_header: Callable[[list[str]], bool], *, ragged: bool = True
) -> Table | None:
    rows = [
        Row(f"{name}, row {n}", [cell.strip() for cell in cells])
        for n, cells in enumerate(grid, start=1)
        if any(cell.strip() for cell in cells)
    ]
    start = next((n for n, row in enumerate(rows[:HEADER_WITHIN]) if is_header(row.cells)), None)
    if start is None:
        return None
    header = rows[start]
    body = [row for row in rows[start + 1 :] if row.cells != header.cells]
    width = len(header.cells)
    _within(name, len(body) * width, MAX_CELLS, "cells")
    usual = max(width, min((len(row.cells) for row in body), default=0))
    for row in body:
        # A comma typed into a cell, as in 4,5, moves every later cell along by one.
        if not ragged and (any(row.cells[width:]) or len(row.cells) > usual):
            raise InputError(
                f"{row.where}: it has {len(row.cells)} cells, and the header has {width}. "
                "Put quotation marks around a cell that holds the separator."
            )
        row.cells = (row.cells + [""] * width)[:width]
    return Table(header, body)
