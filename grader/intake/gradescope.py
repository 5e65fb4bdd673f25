"""Gradescope's export: a folder for each submission, and one file that says whose each is."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime

import msgspec
from msgspec import Struct

from grader.errors import InputError
from grader.intake.download import Attempt, Item
from grader.results import Origin
from grader.text import decode, one_line

METADATA = "submission_metadata.yml"


class _Submitter(Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Record(Struct, rename=lambda name: f":{name}"):
    submitters: list[_Submitter] | str = []  # an empty value is read as ""
    created_at: str = ""


def attempts(items: list[Item]) -> Iterator[Attempt]:
    by_name = {item.name: item for item in items}
    for folder, record in _records(by_name[METADATA]).items():
        time = None
        with suppress(ValueError):  # Ruby writes a space before the zone
            time = datetime.fromisoformat(re.sub(r" (?=Z|[+-]\d)", "", record.created_at))
        item = by_name.get(folder)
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
            yield Attempt(
                folder,
                origin,
                item.parts() if item else [],
                time.timestamp() if time else 0,
                "" if item else f"{METADATA} lists {one_line(folder)}, which is not in the export.",
            )


def _records(metadata: Item) -> dict[str, _Record]:
    import yaml

    with metadata.entries[0].opened() as file:
        text = decode(b"".join(_wanted(file)))
    try:
        # The base loader builds only strings, so an id such as 00123 keeps its zeros.
        loaded = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return msgspec.convert(loaded, dict[str, _Record])
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise InputError(f"{METADATA} cannot be read: {' '.join(str(error).split())}") from None


def _wanted(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Blank stray document markers, and earlier results, which can run to hundreds of MB."""
    skipping: tuple[bytes, ...] = ()
    for line in lines:
        if line.startswith(skipping) or line.rstrip() in (b"", b"...", b"---"):
            yield b"\n"
        elif key := re.match(rb"( +):(?:results|history):", line):
            skipping = (key[1] + b" ", key[1] + b"- ")
            yield b"\n"
        else:
            skipping = ()
            yield line
