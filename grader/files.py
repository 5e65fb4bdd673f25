"""Writing files so that a crash never leaves half of one, and hashing, packing and naming them."""

import hashlib
import io
import os
import re
import tarfile
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from msgspec import msgpack

DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages")  # as word processors save them


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file, for its owner alone to read, that takes the place of `path` once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        if not error.filename or str(error.filename).endswith(".part"):
            error.filename = path  # the name that the user knows
        raise


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def publish(path: Path, content: str | bytes) -> None:
    """Write a file that, unlike results, is meant for everyone."""
    write_atomically(path, content)
    path.chmod(0o644)


def tar_of(files: Mapping[str, bytes]) -> bytes:
    """An archive that depends on nothing but the names and contents. A folder's name ends in /."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in sorted(files.items()):
            member = tarfile.TarInfo(name)
            # The year 2000, since tar warns of 1970 and zip cannot store it.
            member.size, member.mtime = len(content), 946_684_800
            if name.endswith("/"):
                member.type, member.mode = tarfile.DIRTYPE, 0o755
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def files_in(root: Path) -> dict[str, Path]:
    """By relative path, in order, less those that are hidden."""
    paths: list[Path] = []
    for parent, folders, names in os.walk(root, followlinks=True):
        folders[:] = [name for name in folders if name[0] != "." and name != "__pycache__"]
        paths += [Path(parent, name) for name in names if name[0] != "."]
    return {path.relative_to(root).as_posix(): path for path in sorted(paths) if path.is_file()}


def content_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest(*values: object) -> str:
    return content_hash(msgpack.encode(values, order="deterministic"))


def file_hash(path: Path) -> str:
    """Empty where there is no such file."""
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_names(students: Collection[str]) -> dict[str, str]:
    """A safe file name for each student, distinct even where a file system ignores case."""
    stems = {s: re.sub(r"[^A-Za-z0-9@._-]+", "_", s).strip("._-")[:80] for s in students}
    uses = Counter(stem.lower() for stem in stems.values())

    def tagged(student: str) -> str:
        tag = content_hash(student.encode(errors="replace"))[:10]
        return f"{stems[student] or 'student'}-{tag}"

    return {s: s if s == stem and uses[s.lower()] == 1 else tagged(s) for s, stem in stems.items()}
