"""Listing folders and archives in one form, without following a link or unpacking to a path."""

import bz2
import gzip
import lzma
import os
import re
import stat
import tarfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from grader.errors import InputError
from grader.intake import kinds
from grader.results import Origin
from grader.text import one_line

MB = 2**20
_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_SIGNATURES = {b"PK\3\4": "zip", b"PK\5\6": "zip", b"Rar!\x1a": "RAR", b"7z\xbc\xaf": "7-Zip"}
_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, gzip.BadGzipFile),
    *(EOFError, ValueError, NotImplementedError, OverflowError, RecursionError),
)
_LINK = "is a link, and links are never followed"
_SPECIAL = "is a pipe or a device, not a file"


class FileEntry(NamedTuple):
    """A file or a folder, on disk or in an archive that is open."""

    path: str
    source: Path | Callable[[], IO[bytes]] | None  # None for a folder in an archive
    size: int = 0
    folder: bool = False
    fault: str = ""  # why it is refused, as the rest of a sentence that begins with its path
    renamed: bool = False  # its name is the student's or the platform's, so its content decides

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        if self.fault or not self.source:
            raise InputError(f"{one_line(self.path)} {self.fault or 'is a folder'}.")
        source = self.source
        with (
            _refusing(self.path),
            source.open("rb") if isinstance(source, Path) else source() as file,
        ):
            yield file

    def read(self, limit: int | None = None) -> bytes:
        # Always with a size, since an archive may hold more than it declares.
        with self.opened() as file:
            return file.read(self.size + 1 if limit is None else limit)


class Item(NamedTuple):
    """A file or a folder at the top of a class."""

    name: str
    entries: list[FileEntry]  # itself or, in an archive, all that lies under it

    @property
    def folder(self) -> bool:
        return self.entries[0].folder or self.entries[0].path != self.name

    def parts(self, name: str = "", *, renamed: bool = False) -> list[FileEntry]:
        """As part of a hand-in: a folder's contents, or a file under the name given."""
        if not self.folder:
            return [self.entries[-1]._replace(path=name or self.name, renamed=renamed)]
        return [entry._replace(path=entry.path[len(self.name) + 1 :]) for entry in self.entries]

    def inside(self) -> "list[Item]":
        first = self.entries[0]
        return items(children(first) if isinstance(first.source, Path) else self.parts())


class Attempt(NamedTuple):
    """An item, and whose it is. A student's items of the highest `order` are their hand-in."""

    item: str
    origin: Origin
    parts: list[FileEntry]
    order: float = 0
    problem: str = ""


def items(found: Iterable[FileEntry]) -> list[Item]:
    tops = defaultdict(list)
    for entry in found:
        top = entry.path.partition("/")[0]
        escapes = top in ("", "..")
        if entry.path and (escapes or not kinds.is_junk(top)):
            tops[entry.path if escapes else top].append(entry)
    return [Item(name, tops[name]) for name in sorted(tops)]


def given(path: Path) -> FileEntry:
    """The path that the user typed, which alone may be a link."""
    if not os.path.lexists(path):
        raise InputError(f"{one_line(str(path))} does not exist.")
    name = Path(os.path.normpath(path.absolute())).name
    return _on_disk(_spelled(name), Path(os.path.realpath(path)))


def children(folder: FileEntry, prefix: str = "") -> Iterator[FileEntry]:
    """What a folder on disk holds."""
    assert isinstance(folder.source, Path)
    with _refusing(folder.path or folder.source.name), os.scandir(folder.source) as found:
        for child in found:
            yield _on_disk(prefix + _spelled(child.name), Path(child.path))


def _on_disk(path: str, place: Path) -> FileEntry:
    try:
        status = place.lstat()
    except OSError as error:
        return FileEntry(path, place, fault=f"cannot be read: {error.strerror}")
    return FileEntry(
        path, place, status.st_size, stat.S_ISDIR(status.st_mode), _fault(status.st_mode)
    )


def _fault(mode: int) -> str:
    if stat.S_IFMT(mode) in (0, stat.S_IFREG, stat.S_IFDIR):
        return ""
    return _LINK if stat.S_ISLNK(mode) else _SPECIAL


def archive_kind(entry: FileEntry) -> str | None:
    """zip, tar or another format's name, by content. None for all else, such as data.csv.gz."""
    head = entry.read(tarfile.BLOCKSIZE)
    for magic, name in _SIGNATURES.items():
        if head.startswith(magic):
            return name
    with suppress(InputError, tarfile.HeaderError):
        with entry.opened() as file:
            head = _decompressing(file).read(tarfile.BLOCKSIZE)
        tarfile.TarInfo.frombuf(head, "utf-8", "replace")
        return "tar"
    return None


def members(
    name: str, kind: str, file: IO[bytes], spool: IO[bytes], limit: int
) -> Iterator[FileEntry]:
    """What an archive holds. A compressed tar is first expanded into `spool`, up to `limit`."""
    if kind not in ("zip", "tar"):
        raise InputError(f"{one_line(name)} is a {kind} archive. Only zip and tar can be read.")
    with _refusing(name):
        if kind == "zip":
            yield from _zip_members(zipfile.ZipFile(file))
            return
        if (expanded := _decompressing(file)) is not file:
            while chunk := expanded.read(MB):
                if spool.tell() + len(chunk) > limit:
                    raise too_large(name, limit)
                spool.write(chunk)
            spool.seek(0)
            file = spool
        yield from _tar_members(file)


def limit_count(whose: str, count: int, limit: int, what: str = "files") -> None:
    if count > limit:
        raise InputError(f"{whose} has more than the limit of {limit:,} {what}.")


def too_large(name: str, limit: int) -> InputError:
    return InputError(
        f"The unpacked size passes the limit of {limit // MB:,} MB at {one_line(name)}."
    )


def _decompressing(file: IO[bytes]) -> IO[bytes]:
    head = file.read(8)
    file.seek(0)
    return next((read(file) for magic, read in _COMPRESSED.items() if head.startswith(magic)), file)


def _zip_members(archive: zipfile.ZipFile) -> Iterator[FileEntry]:
    for info in archive.infolist():
        name, fault = info.filename, _fault(info.external_attr >> 16)
        if not info.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if info.flag_bits & 0x41:
            fault = "is encrypted. Pack it again without a password"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # The reader cannot bound the memory that the other methods take.
            fault = "is compressed by an unusual method. Pack it again as an ordinary zip"
        source = None if name.endswith(("/", "\\")) else partial(archive.open, info)
        yield _member(name, source, info.file_size, fault)


def _tar_members(file: IO[bytes]) -> Iterator[FileEntry]:
    archive = tarfile.TarFile(fileobj=file, encoding="utf-8")
    for info in archive:
        if info.islnk() and info.linkname == info.name:
            continue  # how tar stores a file that its command line named twice
        fault = _LINK if info.issym() or info.islnk() else _SPECIAL if info.isdev() else ""
        if info.size < 0:
            raise tarfile.ReadError("a negative size")
        source = cast(Callable[[], IO[bytes]], partial(archive.extractfile, info))
        yield _member(info.name, None if info.isdir() else source, info.size, fault)
    # tarfile stops without a word at a header that is cut short or spoilt.
    file.seek(archive.offset)
    if file.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError("its end is missing")


def _member(name: str, source: Callable[[], IO[bytes]] | None, size: int, fault: str) -> FileEntry:
    parts = [_spelled(part) for part in re.split(r"[/\\]", name) if part not in ("", ".")]
    absolute = bool(parts and re.match(r"[/\\]|[A-Za-z]:[/\\]", name))
    if absolute or ".." in parts:
        fault = "is a path that climbs out of its archive"
    path = "/" * name.startswith(("/", "\\")) + "/".join(parts)
    return FileEntry(path, source, size, source is None and not fault, fault)


def _spelled(name: str) -> str:
    """A name that can be saved as UTF-8, whatever bytes it was made of."""
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) - 0xDC00:02X}", name)


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, OSError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(one_line(f"{name} cannot be read: {error.strerror}.")) from None
        raise InputError(one_line(f"{name} is truncated or damaged ({error}).")) from None
