"""The top level of a class, and the attempts that a layout finds in it."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from grader.intake import entries, kinds
from grader.intake.entries import Entry
from grader.results import Origin


class Item(NamedTuple):
    """A file or a folder at the top of a class."""

    name: str
    entries: list[Entry]  # itself or, in an archive, all that lies under it

    @property
    def folder(self) -> bool:
        return self.entries[0].folder or self.entries[0].path != self.name

    def parts(self, name: str = "", *, renamed: bool = False) -> list[Entry]:
        """As part of a hand-in: a folder's contents, or a file under the name given."""
        if not self.folder:
            return [self.entries[-1]._replace(path=name or self.name, renamed=renamed)]
        return [entry._replace(path=entry.path[len(self.name) + 1 :]) for entry in self.entries]

    def inside(self) -> "list[Item]":
        first = self.entries[0]
        return items(entries.children(first) if isinstance(first.source, Path) else self.parts())


class Attempt(NamedTuple):
    """An item, and whose it is. A student's items of the highest `order` are their hand-in."""

    item: str
    origin: Origin
    parts: list[Entry]
    order: float = 0
    problem: str = ""


def items(found: Iterable[Entry]) -> list[Item]:
    tops = defaultdict(list)
    for entry in found:
        top = entry.path.partition("/")[0]
        escapes = top in ("", "..")
        if entry.path and (escapes or not kinds.is_junk(top)):
            tops[entry.path if escapes else top].append(entry)
    return [Item(name, tops[name]) for name in sorted(tops)]
