"""A hand-in's tag, CODE-WRITEUP. An entry records it, so that a later hand-in is noticed."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path, PurePath

from grader.files import content_hash, file_hash
from grader.gradebook.entries import Column, Entry, Kind
from grader.results import Submission

# Consonants only, so that no spreadsheet takes a tag for a number or a date.
_LETTERS = str.maketrans("0123456789abcdef", "bcdfghjkmnpqrstv")


class Tag:
    """It follows content alone, and not names. `originals` has the hashes in the receipts."""

    def __init__(self, submission: Submission, folder: Path, originals: dict[str, str]) -> None:
        self._copies = [folder / path for path in submission.writeups]
        code = submission.code.values()
        self._code = _digest(content_hash(text.encode(errors="replace")) for text in code)
        handed_in = submission.writeup_hashes or [
            originals.get(path) or file_hash(folder / path) for path in submission.writeups
        ]
        self.text = f"{self._code}-{_digest(handed_in)}"

    def fits(self, column: Column, entry: Entry) -> bool:
        if not entry.hand_in or entry.hand_in == self.text:
            return True
        if entry.in_browser and column.kind is Kind.MARK and all(map(is_aside, self._copies)):
            return False  # with no write-up, the marker looked for the answer in the code
        if _covers(entry.hand_in, column.kind, self.text):
            return True
        return not entry.in_browser and _covers(entry.hand_in, column.kind, self._as_annotated)

    @cached_property
    def _as_annotated(self) -> str:
        """The tag of the copies as they are now, which is what older sheets may hold."""
        hashes = [file_hash(path) for path in self._copies]
        return f"{self._code}-{_digest(hashes)}" if all(hashes) else self.text


def is_aside(writeup: PurePath) -> bool:
    """A file that is seldom the one with the answers."""
    return writeup.name.lower().startswith(("collaborat", "readme"))


def _covers(made_for: str, kind: Kind, tag: str) -> bool:
    """A mark is about the write-up, an override about the code, a total or a time about both."""
    code, _, writeup = made_for.partition("-")
    match kind:
        case Kind.MARK:
            return tag.endswith(f"-{writeup}")
        case Kind.OVERRIDE:
            return tag.startswith(f"{code}-")
        case Kind.TOTAL | Kind.SUBMITTED:
            return tag == made_for
    return True


def _digest(hashes: Iterable[str]) -> str:
    joined = bytes.fromhex("".join(sorted(hashes)))
    return content_hash(joined)[:5].translate(_LETTERS)
