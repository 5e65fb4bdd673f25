"""What was handed in, and is neither graded code nor a write-up. A marker can download it."""

from collections.abc import Mapping
from pathlib import Path

from grader.files import content_hash, write_atomically
from grader.results import OTHER_FILES
from grader.text import printable


class OtherFiles:
    """They are stored by content, so data that the whole class hands back is stored once."""

    def __init__(self, out: Path) -> None:
        self._folder = out / OTHER_FILES
        self._wanted: set[str] = set()

    def keep(self, files: Mapping[str, bytes], unread: list[str]) -> dict[str, str]:
        """Gives each one's hash, by path. One that was left unread has none."""
        hashes = dict.fromkeys(unread, "") | {path: content_hash(c) for path, c in files.items()}
        self._wanted.update(hashes.values())
        for path, content in files.items():
            if not (place := self._folder / hashes[path]).exists():
                write_atomically(place, content)
        return {printable(path): hashes[path] for path in sorted(hashes)}

    def forget_the_rest(self) -> None:
        for file in self._folder.glob("*"):
            if file.name not in self._wanted:
                file.unlink()
