"""equivalents.toml: the mutants that the author has found to be right answers, and why."""

import json
from pathlib import Path

from msgspec import Struct

from grader import settings
from grader.errors import InputError
from grader.verify.mutator import Change

FILE = "equivalents.toml"


class _Entry(Struct, forbid_unknown_fields=True):
    function: str
    line: str
    mutant: str
    reason: str


class _File(Struct, forbid_unknown_fields=True):
    equivalent: list[_Entry] = []


def read(folder: Path) -> list[Change]:
    path = folder / FILE
    if not path.exists():
        return []
    entries = settings.read(path, _File).equivalent
    for entry in entries:
        if not entry.reason.strip():
            raise InputError(
                f"{path}: give the reason why `{entry.mutant}` in {entry.function} is right too."
            )
    return [Change(entry.function, entry.line, entry.mutant) for entry in entries]


def entry(change: Change) -> str:
    """The text to paste. A JSON string is a TOML string too."""
    values = change._asdict() | {"reason": ""}
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items()]
    return "\n".join(["[[equivalent]]", *lines])
