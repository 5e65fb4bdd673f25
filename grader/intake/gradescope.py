"""Gradescope's export: a folder for each submission, and one file that says whose each is."""

import base64
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from grader.errors import InputError
from grader.intake.entries import Attempt, Item
from grader.results import Origin
from grader.text import decode, one_line

METADATA = "submission_metadata.yml"


class _Submitter(Struct):
    name: str = ""
    sid: str = ""
    email: str = ""


class _ZonedTime(Struct):
    """How some releases of Rails write a time."""

    utc: str = ""


class _Record(Struct):
    submitters: list[_Submitter] | str = []  # an empty value is read as ""
    created_at: _ZonedTime | str = ""

    @property
    def time(self) -> datetime | None:
        text = self.created_at if isinstance(self.created_at, str) else self.created_at.utc
        with suppress(ValueError):  # Ruby writes a space before the zone
            return datetime.fromisoformat(re.sub(r" (?=Z|[+-]\d)", "", text.replace("UTC", "Z")))
        return None


def attempts(items: list[Item]) -> Iterator[Attempt]:
    by_name = {item.name: item for item in items}
    if METADATA not in by_name:
        return
    for folder, record in _records(by_name[METADATA]).items():
        time = record.time
        parts, problem = [], ""
        if folder in by_name:
            parts = by_name[folder].parts()
        else:
            problem = f"{METADATA} lists {one_line(folder)}, which is not in the export."
        # Each member of a group gets the group's files.
        for person in [] if isinstance(record.submitters, str) else record.submitters:
            ids = {"email": person.email, "sid": person.sid}
            ids = {kind: value for kind, value in ids.items() if value not in ("", "~", "null")}
            origin = Origin(
                student=ids.get("email") or ids.get("sid") or f"{person.name} {folder}".strip(),
                name=person.name,
                platform="gradescope",
                ids=ids,
                submitted_at=time,
                attempt=folder.removeprefix("submission_"),
            )
            yield Attempt(folder, origin, parts, time.timestamp() if time else 0, problem)


def _records(metadata: Item) -> dict[str, _Record]:
    import yaml

    # The base loader builds only strings, so an id such as 00123 keeps its zeros.
    class Loader(getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
        def construct_mapping(self, node: yaml.Node, deep: bool = False) -> dict[str, Any]:
            """A key that is a Ruby symbol begins with a colon."""
            found = super().construct_mapping(node, deep)
            return {key.removeprefix(":"): value for key, value in found.items()}

    # Older releases of Ruby write a name with an accent in this way.
    Loader.add_constructor("!binary", lambda _, node: decode(base64.b64decode(node.value)))
    with metadata.entries[0].opened() as file:
        text = decode(b"".join(_wanted(file)))
    try:
        return msgspec.convert(yaml.load(text, Loader), dict[str, _Record])
    except (yaml.YAMLError, msgspec.ValidationError, ValueError) as error:
        raise InputError(f"{METADATA} cannot be read: {' '.join(str(error).split())}") from None


def _wanted(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Blank stray document markers, and earlier results, which can run to hundreds of MB."""
    skipping: tuple[bytes, ...] = ()
    for line in lines:
        if line.startswith(skipping) or line.rstrip() in (b"", b"...", b"---"):
            yield b"\n"
        elif key := re.match(rb"( +):?(?:results|history):", line):
            skipping = (key[1] + b" ", key[1] + b"- ")
            yield b"\n"
        else:
            skipping = ()
            yield line
