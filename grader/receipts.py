"""Which files of a results folder the grader wrote, so that it never removes anybody's work."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PurePosixPath

from grader.files import content_hash, file_hash, write_atomically

FILE = ".written"  # a line "HASH PATH" for each write; a path's last line counts
EDITED = "edited"  # the folder for reports that somebody changed; nothing in it is read


class Receipts:
    """For the run that holds the folder's lock. Paths are relative, with forward slashes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.hashes = {p: h for p, h in read(folder).items() if (folder / p).is_file()}
        write_atomically(folder / FILE, "".join(f"{h} {p}\n" for p, h in self.hashes.items()))

    def unchanged(self, path: str) -> bool:
        """Whether the file is there, and is what we wrote."""
        return path in self.hashes and self.hashes[path] == file_hash(self.folder / path)

    def write(self, path: str, content: bytes) -> None:
        """Only where the path is free or unchanged. A file that is already right keeps its date."""
        if (new := content_hash(content)) != file_hash(self.folder / path):
            write_atomically(self.folder / path, content)
            # The receipt comes second, so a crash leaves a file that counts as somebody else's.
            with (self.folder / FILE).open("ab") as file:
                file.write(f"{new} {path}\n".encode())
            self.hashes[path] = new

    def remove(self, path: str) -> None:
        """Unless somebody has changed it."""
        if self.unchanged(path):
            (self.folder / path).unlink()


def read(folder: Path) -> dict[str, str]:
    """The hash of what we wrote, by path. Older folders have a file for each write-up instead."""
    files = [folder / FILE] if (folder / FILE).exists() else folder.glob(".kept/writeups/*")
    text = "\n".join(file.read_text("utf-8", "replace") for file in files)
    return {path: digest for digest, path in re.findall(r"(?m)^([0-9a-f]{64}) (.+)", text)}


def numbered(path: str) -> Iterator[str]:
    """a.pdf, a-2.pdf, a-3.pdf, ..."""
    first = PurePosixPath(path)
    yield path
    yield from (str(first.with_stem(f"{first.stem}-{n}")) for n in count(2))
