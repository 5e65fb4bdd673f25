"""A tag for each hand-in, which shows whether a mark was given to the work that is there now."""

import hashlib
from pathlib import Path

from grader.gradebook.marks import Entry, Kind
from grader.results import Submission

# Consonants only, so that no spreadsheet takes a tag for a number or a date.
_LETTERS = str.maketrans("0123456789abcdef", "bcdfghjkmnpqrstv")


def tag(submission: Submission, folder: Path) -> str:
    """CODE-WRITEUP. It follows content alone, so renaming or repacking changes nothing."""
    code = [text.encode(errors="replace") for text in submission.code.values()]
    paths = [folder / path for path in submission.writeups]
    return f"{_digest(code)}-{_digest([path.read_bytes() for path in paths if path.is_file()])}"


def is_outdated(kind: Kind, entry: Entry, current: str) -> bool:
    """A mark is about the write-up, an override about the code, a total or a time about both."""
    code, _, writeup = entry.hand_in.partition("-")
    match kind:
        case _ if not entry.hand_in:
            return False
        case Kind.MARK:
            return not current.endswith(f"-{writeup}")
        case Kind.OVERRIDE:
            return not current.startswith(f"{code}-")
        case Kind.TOTAL | Kind.SUBMITTED:
            return entry.hand_in != current
        case _:
            return False


def _digest(contents: list[bytes]) -> str:
    each = sorted(hashlib.sha256(content).digest() for content in contents)
    return hashlib.sha256(b"".join(each)).hexdigest()[:5].translate(_LETTERS)
