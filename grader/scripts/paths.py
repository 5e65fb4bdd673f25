"""A path among a call's arguments reaches the code as that of a copy, in a folder of its own.

Its link holds the file's place in that folder, the last folder on the way there that exists, and
the contents.
"""

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from grader.files import content_hash
from grader.values.wire import Link

_FOLDERS: "weakref.WeakSet[Folder]" = weakref.WeakSet()
_FOLDER = re.compile(r"[^\s'\"(]*\bgiven-\w{8}[/\\]?(\.[0-9a-f]{8}[/\\])?")
_DEEPEST = 4
UNREACHABLE = "the code cannot open {}. Give it, as an argument, a full Path or a path in tmp_path"


class Folder:
    """A check's `tmp_path`, or the code's copy of it. It lasts as long as this object."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="given-")).resolve()
        self._known: dict[str, bytes] = {}  # what the other side has too
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
        _FOLDERS.add(self)

    def follow(self, link: Link) -> Path | str:
        is_text, folder, *files = link.path
        path = self._place(str(link.key))
        self._place(folder).mkdir(parents=True, exist_ok=True)
        for name, content in files:
            self.write(name, content)
            self._known[name] = content
        return str(path) if is_text else path

    def write(self, name: str, content: bytes) -> None:
        with suppress(OSError, ValueError, TypeError):  # it may come from the code
            self._place(name).parent.mkdir(parents=True, exist_ok=True)
            self._place(name).write_bytes(content)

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
    lacking = next(n for n, above in enumerate([path, *path.parents]) if above.is_dir())
    there = [PurePosixPath(name), *PurePosixPath(name).parents][lacking]
    return Given(Link("file", name, (is_text, str(there), *files)), folder)


def marked(value: Any, depth: int = _DEEPEST, *, always: bool = False) -> Any:
    """With a `Given` for each string that is a path, since `wire` asks nobody about strings."""
    if not (_FOLDERS or always):
        return value
    if not (depth and type(value) in (list, tuple, dict)):
        return given(value) or value
    keys = [*value] if type(value) is dict else range(len(value))
    parts = [marked(value[key], depth - 1, always=always) for key in keys]
    if all(part is value[key] for key, part in zip(keys, parts, strict=True)):
        return value
    return dict(zip(keys, parts, strict=True)) if type(value) is dict else type(value)(parts)


def unreachable(value: Any, depth: int = _DEEPEST) -> str:
    """A path in it, if any, that leads somewhere in this process and nowhere in a student's."""
    if type(value) in (list, tuple, dict) and depth:
        parts = value.values() if type(value) is dict else value
        return next(filter(None, (unreachable(part, depth - 1) for part in parts)), "")
    is_full = type(value) is str and os.path.isabs(value) and len(Path(value).parts) > 2  # noqa: PTH117
    is_path = is_full or issubclass(type(value), Path)
    return str(value) if is_path and (os.path.exists(value) or given(value)) else ""  # noqa: PTH110


def without_folders(text: str) -> str:
    """Their names differ from run to run."""
    return _FOLDER.sub("", text) if "given-" in text else text


def tmp_path() -> Iterator[Path]:
    """Takes the place of pytest's fixture."""
    folder = Folder()
    yield folder.path


def _contents(path: Path, root: Path) -> Iterator[tuple[str, bytes]]:
    for file in filter(Path.is_file, [path, *sorted(path.rglob("*"))]):
        yield file.relative_to(root).as_posix(), file.read_bytes()
