"""marks.db: every change that was made in the browser, in order. No row is ever altered.

A step is what one keystroke or one form did. It is on the disk before the marker is told so.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError, InputError
from grader.text import printable

FILE = "marks.db"
FORMAT = 1
_TABLES = (
    "CREATE TABLE steps (id INTEGER PRIMARY KEY, who TEXT, at TEXT, what TEXT, undoes INTEGER)",
    "CREATE TABLE changes (step INTEGER REFERENCES steps, student TEXT, kind TEXT, question TEXT,"
    " item TEXT, text TEXT, hand_in TEXT)",
    "CREATE INDEX by_step ON changes (step)",
    f"PRAGMA user_version = {FORMAT}",
)


class Cell(NamedTuple):
    student: str  # empty for an item of the rubric
    kind: str
    question: str = ""
    item: str = ""


class Content(NamedTuple):
    text: str = ""  # empty where the cell was cleared
    hand_in: str = ""  # the tag of what the marker was looking at


@dataclass
class Step:
    id: int
    who: str  # empty for the grader's own, which clashes with nothing
    at: str  # ISO 8601, with the server's offset
    what: str  # in words
    undoes: int | None
    changes: dict[Cell, Content] = field(default_factory=dict)
    undone: bool = False

    def __str__(self) -> str:
        return f"{self.who}, {self.at[:16]}"


class Clash(InputError):
    """Somebody else changed a cell after the marker last saw it."""

    def __init__(self, step: Step) -> None:
        super().__init__(f"{step.who} changed this while you had it open ({step.what}).")
        self.step = step


class Journal:
    """Several processes may use one file. Within a process, one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE
        self.steps: list[Step] = []  # the one with id n is at n - 1
        self._cells: defaultdict[str, dict[Cell, list[Step]]] = defaultdict(dict)

    def of(self, student: str) -> dict[Cell, Step]:
        """The last step that changed each cell, in the order in which they were first filled."""
        return {cell: steps[-1] for cell, steps in self._cells.get(student, {}).items()}

    def steps_of(self, students: Iterable[str]) -> list[Step]:
        cells = [steps for student in students for steps in self._cells.get(student, {}).values()]
        return [self.steps[id - 1] for id in sorted({step.id for steps in cells for step in steps})]

    def content(self, cell: Cell, before: Step | None = None) -> Content:
        steps = [s for s in self._steps(cell) if before is None or s.id < before.id]
        return steps[-1].changes[cell] if steps else Content()

    def refresh(self) -> None:
        """Read the steps that are new."""
        if self.steps or self._path.exists():
            with self._transaction("DEFERRED", InputError) as database:
                self._read(database)

    def save(
        self,
        who: str,
        what: str,
        changes: Mapping[Cell, Content],
        seen: int,
        undoes: int | None = None,
    ) -> None:
        """All or nothing. `seen` is how many steps there were when the marker's page was made."""
        with self._transaction("IMMEDIATE", GraderError) as database:
            if not self._read(database):
                for statement in _TABLES:
                    database.execute(statement)
            if later := [s for cell in changes for s in self._steps(cell) if s.id > seen and s.who]:
                raise Clash(max(later, key=lambda step: step.id))
            at = datetime.now().astimezone().isoformat(" ", "seconds")
            step = len(self.steps) + 1, printable(who), at, printable(what), undoes
            database.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", step)
            database.executemany(
                "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(step[0], *cell, *content) for cell, content in changes.items()],
            )
        self.refresh()

    def _steps(self, cell: Cell) -> list[Step]:
        return self._cells.get(cell.student, {}).get(cell, [])

    @contextmanager
    def _transaction(self, mode: str, error: type[Exception]) -> Iterator[sqlite3.Connection]:
        try:
            if not self._path.exists():
                self._path.touch(mode=0o600)
            with closing(sqlite3.connect(self._path, timeout=20)) as database, database:
                database.execute(f"BEGIN {mode}")
                yield database
        except (sqlite3.Error, OSError) as cause:
            raise error(f"{self._path} cannot be used: {cause}.") from None

    def _read(self, database: sqlite3.Connection) -> bool:
        """Gives whether the file has its tables yet."""
        (format,) = database.execute("PRAGMA user_version").fetchone()
        if format > FORMAT:
            raise InputError(f"{self._path} has format {format}. Upgrade mlgrader to read it.")
        known = len(self.steps)
        rows = database.execute("SELECT * FROM steps WHERE id >= ?", [known]) if format else []
        steps = {row[0]: Step(*row) for row in rows}
        if known and str(steps.pop(known, "")) != str(self.steps[-1]):
            raise InputError(f"{self._path} was moved or replaced. Start `grader mark` again.")
        query = "SELECT * FROM changes WHERE step > ? ORDER BY step, rowid"
        for id, *row in database.execute(query, [known]) if steps else []:
            steps[id].changes[Cell(*row[:4])] = Content(*row[4:])
        for step in steps.values():
            self._add(step)
        return bool(format)

    def _add(self, step: Step) -> None:
        self.steps.append(step)
        for cell in step.changes:
            self._cells[cell.student].setdefault(cell, []).append(step)
        # Undoing an undo brings back what that one took away.
        while step.undoes:
            target = self.steps[step.undoes - 1]
            target.undone, step = not step.undone, target
