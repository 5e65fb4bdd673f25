"""The problems of an assessment in Autolab, and their order, on which its bulk import depends.

Autolab asks its database for no order. MySQL gives them by name or, from a small table, as they
were made. So a bundle makes them in the order of their names, and both come to the same.
"""

from collections.abc import Collection
from itertools import takewhile
from pathlib import Path

from grader.errors import InputError
from grader.text import listed, one_line

# Autolab takes a line with no scores as a zero for everything, and hides a total until every
# problem has a score. So each job gives this problem 0, and may then leave others blank.
FEEDBACK = "feedback"
_PUNCTUATION = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"  # in the order of Unicode's collation
_RANKS = {mark: rank for rank, mark in enumerate(_PUNCTUATION)}


def written(question: str) -> str:
    return f"{question} written"


def by_name(name: str) -> list[tuple[int, str]]:
    """A key that sorts as MySQL 8 does: 1, 1 written, 1.1, 10, 2, b, Q1."""
    return [(_RANKS.get(character, len(_RANKS)), character) for character in name.lower()]


def as_bundled(ours: Collection[str]) -> list[str]:
    ordered = sorted([*ours, FEEDBACK], key=by_name)
    # MySQL's older collations go by the codes of the characters.
    if ordered != sorted(ordered, key=str.upper) or not "".join(ordered).isascii():
        raise InputError(
            "The order of these problems in Autolab depends on its database. Choose "
            '"Bulk export grades" on its page there, and give that file as --sheet.'
        )
    return ordered


def as_exported(ours: Collection[str], path: Path) -> list[str]:
    """From Autolab's own export of the grades, which has them in the order of the import."""
    from grader.gradebook import sheets  # which needs packages that students and platforms lack

    wanted = "Email and Total, as in Autolab's bulk export of an assessment's grades"
    header = sheets.read(path, lambda cells: "Total" in _after_email(cells), wanted)[0].header
    names = _after_email(header.cells)
    names.remove("Total")  # it comes first or, in older releases, last
    names = list(takewhile(lambda name: name != "First name", names))
    if absent := [one_line(name) for name in ours if name not in names]:
        raise InputError(
            f"{header.where}: Autolab has no problem called {listed(absent)}. Add or rename its "
            "problems, and export again. A spreadsheet may change a name such as 1.10, so give "
            "the file as it came."
        )
    return names


def _after_email(cells: list[str]) -> list[str]:
    """Older releases end each heading with a colon."""
    headings = [cell.removesuffix(":") for cell in cells if cell]
    return headings[headings.index("Email") + 1 :] if "Email" in headings else []
