"""Copies of the files that a person marks. A copy that a marker has changed always stays."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from grader.files import content_hash, file_hash
from grader.intake.kinds import may_hold_answers
from grader.receipts import Receipts, numbered

FOLDER = "writeups"


class Writeups:
    def __init__(self, out: Path) -> None:
        self._out, self._receipts = out, Receipts(out)
        # The copies from earlier runs, of each student whom this run has not come to.
        self._earlier: defaultdict[str, list[str]] = defaultdict(list)
        for path in self._receipts.hashes:
            if path.startswith(f"{FOLDER}/"):
                self._earlier[path.split("/")[1].lower()].append(path)

    def copy(self, student: str, files: Mapping[str, bytes]) -> dict[str, str]:
        """`student` is a safe file name. Gives each copy's path, with its original's hash."""
        earlier = self._earlier.pop(student.lower(), [])
        annotated = [path for path in earlier if not self._receipts.unchanged(path)]
        copies: dict[str, bytes] = {}
        for name in filter(may_hold_answers, files):
            taken = set(map(_folded, copies))
            places = self._places(f"{FOLDER}/{student}/{_safe_name(name)}", files[name], annotated)
            copies[next(path for path in places if _folded(path) not in taken)] = files[name]
        for path in earlier - copies.keys():
            self._receipts.remove(path)
        for path in copies.keys() - annotated:
            self._receipts.write(path, copies[path])
        return {path: content_hash(content) for path, content in copies.items()}

    def _places(self, wanted: str, content: bytes, annotated: list[str]) -> Iterator[str]:
        """Where this version is annotated already, then where it would replace nobody's work."""
        original = content_hash(content)
        yield from (path for path in annotated if self._receipts.hashes[path] == original)
        for path in numbered(wanted):
            file = self._out / path
            if not file.exists() or self._receipts.unchanged(path) or file_hash(file) == original:
                yield path

    def remove_withdrawn(self) -> None:
        for paths in self._earlier.values():
            for path in paths:
                self._receipts.remove(path)
        for folder in self._out.glob(f"{FOLDER}/*"):
            with suppress(OSError):  # it is not empty
                folder.rmdir()


def _safe_name(path: str) -> str:
    """A short name that any file system takes."""
    name = PurePosixPath(re.sub(r'[\x00-\x1f<>:"\\|?*]', "_", PurePosixPath(path).name))
    return (name.stem.encode()[:120] + name.suffix.encode()[:20]).decode(errors="ignore")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
