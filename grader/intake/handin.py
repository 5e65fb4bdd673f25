"""One student's files, read into memory within fixed limits."""

import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from io import SEEK_END, BytesIO
from pathlib import Path, PurePosixPath

from grader.errors import InputError
from grader.intake import entries, kinds
from grader.intake.entries import MB, FileEntry
from grader.languages.reading import HEAD, is_notebook
from grader.results import Origin
from grader.text import one_line

MAX_SIZE = 256 * MB  # unpacked, in all
MAX_FILES = 20_000
MAX_ENTRIES = 50_000  # with folders and junk, such as a virtual environment in an archive
MAX_NESTING = 3  # archives within archives
MAX_DEPTH = 20  # folders within folders
MAX_SALVAGED = 1000  # files of a hand-in that is refused
MAX_OTHER_FILE = 4 * MB  # larger ones are left unread, but for code, write-ups and archives


@dataclass(frozen=True)
class Handin:
    """Where a student's files are. Nothing is read until `read` is called."""

    origin: Origin
    parts: list[FileEntry]
    problem: str = ""  # where it is already known that they cannot be read

    def read(self) -> dict[str, bytes]:
        """The files by relative path, archives unpacked and junk dropped. Raises InputError."""
        return self.contents()[0]

    def contents(self) -> tuple[dict[str, bytes], list[str]]:
        """The same, and the paths of the large files that were left unread."""
        if self.problem:
            raise InputError(self.problem)
        reading = _Reading()
        reading.take(self.parts, "", nesting=0)
        if not reading.files:
            left = ", ".join(map(one_line, reading.unread[:5]))
            raise InputError(
                f"The hand-in holds only large data: {left}." if left else "The hand-in is empty."
            )
        folders = {str(folder) for path in reading.files for folder in PurePosixPath(path).parents}
        if both := folders & reading.files.keys():
            raise InputError(f"{one_line(min(both))} is both a file and a folder.")
        return dict(sorted(reading.files.items())), reading.unread

    def salvage(self) -> tuple[dict[str, bytes], list[str]]:
        """As `contents`, for one that was refused: its first files, with archives left packed."""
        files: dict[str, bytes] = {}
        found, room = list[FileEntry](), MAX_SIZE
        with suppress(InputError):
            found.extend(_Reading().walk(self.parts))
        found = [entry for entry in without_junk(found) if not entry.folder][:MAX_SALVAGED]
        for entry in found:
            if entry.size <= room:
                room -= entry.size
                with suppress(InputError):
                    files[entry.path] = entry.read()
        return files, [entry.path for entry in found if entry.path not in files]


def one(path: Path) -> Handin:
    """A single submission: a folder, a file or an archive."""
    entry = entries.given(path)
    if entry.folder:
        return Handin(Origin(student=entry.path), [entry._replace(path="")])
    renamed = not entry.path.endswith(".m")  # there the name is the function's
    student = kinds.without_extension(entry.path)
    return Handin(Origin(student=student), [entry._replace(renamed=renamed)])


def without_junk(found: Iterable[FileEntry]) -> list[FileEntry]:
    return [e for e in found if not kinds.is_junk(e.path) or ".." in e.path.split("/")]


@dataclass
class _Reading:
    files: dict[str, bytes] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)
    size: int = 0
    expanded: int = 0  # compressed tars, whose junk must be unpacked to be passed over
    seen: int = 0

    def take(self, found: Iterable[FileEntry], prefix: str, nesting: int) -> None:
        """Read the files of one folder tree or archive, which go under `prefix`."""
        listed = without_junk(self.walk(found))
        # Of two members with one name the later counts, as when tar unpacks them.
        files = {e.path: e._replace(path=prefix + e.path) for e in listed if not e.folder}
        entries.limit_count("The hand-in", len(self.files) + len(files), MAX_FILES)
        for entry in files.values():
            _check_path(entry.path)
            if nesting:  # what an archive declares is charged before any of it is unpacked
                self._charge(entry)
        for entry in files.values():
            kind = entries.archive_kind(entry)
            if kind and not kinds.stays_packed(entry.path):
                self._unpack(entry, kind, prefix if len(files) == 1 else f"{entry.path}/", nesting)
            else:
                self._keep(entry)

    def walk(self, found: Iterable[FileEntry]) -> Iterator[FileEntry]:
        for entry in found:
            self.seen += 1
            entries.limit_count("The hand-in", self.seen, MAX_ENTRIES, "files and folders")
            if not (entry.folder and isinstance(entry.source, Path)):
                yield entry
            elif not entry.path:
                yield from self.walk(entries.children(entry))
            elif not kinds.is_junk(entry.path):
                _check_path(entry.path)
                yield from self.walk(entries.children(entry, f"{entry.path}/"))

    def _unpack(self, archive: FileEntry, kind: str, prefix: str, nesting: int) -> None:
        if nesting == MAX_NESTING:
            raise InputError(
                f"{one_line(archive.path)} is nested past the limit of {MAX_NESTING} archives, "
                "one inside another."
            )
        if self.size + archive.size > MAX_SIZE:
            raise entries.too_large(archive.path, MAX_SIZE)

        file, spool = BytesIO(archive.read()), BytesIO()
        self.take(entries.members(archive.path, kind, file, spool, MAX_SIZE), prefix, nesting + 1)
        self.expanded += spool.seek(0, SEEK_END)
        if self.expanded > MAX_SIZE:
            raise entries.too_large(archive.path, MAX_SIZE)

    def _keep(self, entry: FileEntry) -> None:
        path = entry.path
        named_archive = kinds.is_named_archive(path)
        wanted = named_archive or entry.renamed or kinds.is_code(path) or kinds.is_writeup(path)
        if entry.size > MAX_OTHER_FILE and not (wanted or _holds_code(entry)):
            self.unread.append(path)
            return
        if isinstance(entry.source, Path):
            self._charge(entry)
        content = entry.read()
        if named_archive or entry.renamed:
            name = kinds.true_name(posixpath.basename(path), content)
            if not name and named_archive:
                what = "is truncated or damaged: it is neither an archive nor code"
                raise InputError(f"{one_line(path)} {what if content else 'is empty'}.")
            proper = posixpath.join(posixpath.dirname(path), name) if name else path
            path = path if proper in self.files else proper
        self.files[path] = content

    def _charge(self, entry: FileEntry) -> None:
        self.size += entry.size
        if self.size > MAX_SIZE:
            raise entries.too_large(entry.path, MAX_SIZE)


def _holds_code(entry: FileEntry) -> bool:
    """A notebook's pictures can make it large."""
    return entry.path.lower().endswith(".mlx") or is_notebook(entry.read(HEAD))


def _check_path(path: str) -> None:
    parts = path.split("/")
    shown = one_line(path[:120])
    if len(parts) > MAX_DEPTH + 1:
        raise InputError(f"{shown} is nested past the limit of {MAX_DEPTH} folders.")
    if len(path.encode()) > 900 or max(len(part.encode()) for part in parts) > 255:
        raise InputError(f"{shown}... has a name too long for a file system.")
