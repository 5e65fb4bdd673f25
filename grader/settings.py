"""TOML files that an instructor writes, with errors in their terms and not the parser's."""

import difflib
import re
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, inspect

from grader.errors import InputError
from grader.text import decode, listed, shortened

S = TypeVar("S", bound=Struct)
Fields = dict[str, Any]
_ADVICE = {
    "Expected `str`": 'Put it in quotes, as in "1.2".',
    "Expected `(float|int|bool).*got `str`": "Write it without quotes.",
    "Expected `array`, got `str`": 'Put it in brackets, as in ["this"].',
    r"Expected `array`, got `object` - at `\$\.(\w+)`": r"Write [[\1]], with double brackets.",
    "Expected `float` <= 1.0": "It is a share: write 0.5 for 50%.",
}


def read(path: Path, kind: type[S], prepare: Callable[[Fields], Fields] = dict) -> S:
    text = ""
    try:
        text = decode(path.read_bytes())
        return msgspec.convert(prepare(tomllib.loads(text)), kind)
    except tomllib.TOMLDecodeError as error:
        cause = f"{error}{_quoted(str(error), text)}"
    except msgspec.ValidationError as error:
        cause = f"{_located(str(error))}.{_advice(str(error), kind)}"
    except (OSError, ValueError, RecursionError) as error:
        cause = str(error)
    raise InputError(f"{path}: {cause}")


def _quoted(error: str, text: str) -> str:
    if not (at := re.search(r"at line (\d+)", error)):
        return ""
    line = shortened(text.split("\n")[int(at[1]) - 1].strip(), 80)
    pasted = re.search("[\xa0\u2018-\u201f]", line)
    advice = "\nIt has curly quotation marks or no-break spaces. Type plain ones." if pasted else ""
    return f": {line}{advice}"


def _located(error: str) -> str:
    """msgspec counts from 0, and writes a place as `$.question[0].id`."""

    def place(at: re.Match[str]) -> str:
        key = f"at `{at[3]}` " if at[3] else ""
        return f", {key}in {at[1]} number {int(at[2]) + 1}"

    return re.sub(r" - at `\$\.(\w+)\[(\d+)\]\.?(.*?)`", place, error).replace("`$.", "`")


def _advice(error: str, kind: type[Struct]) -> str:
    for pattern, advice in _ADVICE.items():
        if found := re.search(pattern, error):
            return f" {found.expand(advice)}"
    if unknown := re.search(r"unknown field `(.*?)`(?: - at `\$\.(\w+))?", error):
        return _meant(unknown[1], unknown[2] or "", kind)
    return ""


def _meant(key: str, table: str, kind: type[Struct]) -> str:
    keys = list(_keys(kind))
    places = {name: place for name, _, place in keys}
    for close in difflib.get_close_matches(key.lower(), places, n=1, cutoff=0.65):
        return f" It belongs {places[key]}." if close == key else f" Did you mean `{close}`?"
    return f" The keys here are {listed([name for name, under, _ in keys if under == table])}."


def _keys(kind: type[Struct]) -> Iterator[tuple[str, str, str]]:
    """Each key of the file, the table that holds it, and how to say where that is."""
    top = inspect.type_info(kind)
    assert isinstance(top, inspect.StructType)
    for field in top.fields:
        name, inner, heading = field.encode_name, field.type, f"[{field.encode_name}]"
        if isinstance(inner, inspect.ListType):
            inner, heading = inner.item_type, f"[{heading}]"
        if isinstance(inner, inspect.StructType):
            yield from ((key.encode_name, name, f"under {heading}") for key in inner.fields)
        yield name, "", "at the top of the file, above every [heading]"
