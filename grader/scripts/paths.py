"""A path among a call's arguments reaches the code as that of a copy, in a folder of its own.

Its link holds the file's place in that folder, and the contents.
"""

import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.files import content_hash
from grader.values.wire import Link

_FOLDERS: "weakref.WeakSet[Folder]" = weakref.WeakSet()


class Folder:
    """A check's `tmp_path`, or the code's copy of it. It lasts as long as this object."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp()).resolve()
        self._known: dict[str, bytes] = {}  # what the other side has too
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
        _FOLDERS.add(self)

    def follow(self, link: Link) -> Path | str:
        is_text, is_folder, *files = link.path
        path = self._place(str(link.key))
        (path if is_folder else path.parent).mkdir(parents=True, exist_ok=True)
        for name, content in files:
            self.write(name, content)
        return str(path) if is_text else path

    def write(self, name: str, content: bytes) -> None:
        with suppress(OSError, ValueError, TypeError):  # it may come from the code
            self._place(name).parent.mkdir(parents=True, exist_ok=True)
            self._place(name).write_bytes(content)
            self._known[name] = content

    def changes(self) -> dict[str, bytes]:
        before, self._known = self._known, dict(_contents(self.path, self.path))
        return {name: now for name, now in self._known.items() if now != before.get(name)}

    def _place(self, name: str) -> Path:
        if not (path := (self.path / name).resolve()).is_relative_to(self.path):
            raise ValueError("outside the folder")
        return path


@dataclass
class Given:
    link: Link
    folder: Folder | None  # that it lies in


def given(value: Any) -> Given | None:
    """A string counts only if it leads into a `Folder`, since the code may have made it up."""
    is_text = type(value) is str
    if not ((is_text and _FOLDERS) or issubclass(type(value), Path)):
        return None
    folder = next((f for f in _FOLDERS if str(value).startswith(str(f.path))), None)
    if folder and (path := Path(value).resolve()).is_relative_to(folder.path):
        name, files = path.relative_to(folder.path).as_posix(), _contents(path, folder.path)
    elif is_text or not ((path := Path(value)).is_absolute() and path.exists()):
        return None
    else:  # in a folder of its own, since two may have one name
        found = [*_contents(path, path.parent)]
        own = f".{content_hash(b''.join(content for _, content in found))[:8]}"
        name, files = f"{own}/{path.name}", ((f"{own}/{n}", content) for n, content in found)
    return Given(Link("file", name, (is_text, path.is_dir(), *files)), folder)


def tmp_path() -> Iterator[Path]:
    """Takes the place of pytest's fixture."""
    folder = Folder()
    yield folder.path


def _contents(path: Path, root: Path) -> Iterator[tuple[str, bytes]]:
    for file in filter(Path.is_file, [path, *sorted(path.rglob("*"))]):
        yield file.relative_to(root).as_posix(), file.read_bytes()
