"""Copies of the files that a person marks, in the results folder."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePosixPath

from grader import intake
from grader.batch import result_cache
from grader.files import write_atomically
from grader.freezing import store

FOLDER = "writeups"


class Writeups:
    """A receipt for each copy says what was copied. So a copy that a marker has annotated stays
    until the student changes the original, and no file but a copy is ever removed."""

    def __init__(self, out: Path) -> None:
        self._out, self._receipts = out, out / result_cache.FOLDER / "writeups"
        self._current: set[Path] = set()

    def copy(self, student: str, files: Mapping[str, bytes]) -> list[str]:
        """`student` is a safe file name. Gives the copies' paths in the results folder."""
        originals = intake.writeups(files)
        paths = [f"{FOLDER}/{student}/{name}" for name in _names(originals)]
        for path, content in zip(paths, originals.values(), strict=True):
            receipt = self._receipts / store.digest(_folded(path))
            text = f"{hashlib.sha256(content).hexdigest()} {path}"
            if _read(receipt) != text or not (self._out / path).is_file():
                self._remove(receipt)
                write_atomically(self._out / path, content)
                write_atomically(receipt, text)
            self._current.add(receipt)
        return paths

    def remove_withdrawn(self) -> None:
        for receipt in set(self._receipts.glob("*")) - self._current:
            self._remove(receipt)
        for folder in self._out.glob(f"{FOLDER}/*"):
            with suppress(OSError):  # it is not empty
                folder.rmdir()

    def _remove(self, receipt: Path) -> None:
        if path := _read(receipt).partition(" ")[2]:
            (self._out / path).unlink(missing_ok=True)
        receipt.unlink(missing_ok=True)


def _read(receipt: Path) -> str:
    return receipt.read_text("utf-8", "replace") if receipt.is_file() else ""


def _names(paths: Collection[str]) -> Iterator[str]:
    """Short names in one folder, which any file system takes and tells apart."""
    taken: set[str] = set()
    numbers = count(2)
    for path in paths:
        plain = PurePosixPath(re.sub(r'[\x00-\x1f<>:"\\|?*]', "_", PurePosixPath(path).name))
        stem, suffix = _cut(plain.stem, 120), _cut(plain.suffix, 20)
        name = stem + suffix
        while _folded(name) in taken:
            name = f"{stem}-{next(numbers)}{suffix}"
        taken.add(_folded(name))
        yield name


def _cut(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
