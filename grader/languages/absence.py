"""Telling a student why something that is asked for was not found: the nearest miss."""

import difflib
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from grader.languages.known import LANGUAGES
from grader.languages.sources import Definition, Source
from grader.text import listed, one_line

_MISNAMED_BYTES = 1_000_000


def misnamed_files(names: list[str], files: Mapping[str, bytes]) -> dict[str, str]:
    """For each function in a file that lacks its extension, what to tell the student."""
    found: dict[str, str] = {}
    budget = _MISNAMED_BYTES
    for path in sorted(files, key=lambda path: (len(files[path]), path)):
        if PurePosixPath(path).suffix.lower() not in ("", ".txt"):
            continue
        if not any(name in path or name.encode() in files[path] for name in names):
            continue
        if (budget := budget - len(files[path])) < 0:
            break
        bare = re.sub(r"(?i)\.txt$", "", path)
        fault = "has no extension" if bare == path else "ends in .txt"
        for language in LANGUAGES.values():
            proper = bare if bare.endswith(language.suffixes) else bare + language.suffixes[0]
            source = language.read(proper, files[path])
            for name, definition in source.definitions.items() if source else ():
                if not (definition.stub or definition.is_indirect):
                    advice = f"Rename it {posixpath.basename(proper)}."
                    where = f"{name} is in {path}, which {fault}, so it was not run."
                    found.setdefault(name, f"{where} {advice}")
    return found


def why_absent(
    name: str, asked: set[str], sources: Mapping[str, Source], misnamed: Mapping[str, str]
) -> str:
    """The nearest miss, or nothing where there is none."""
    if name in misnamed:
        return misnamed[name]
    for source in sources.values():
        if (given := source.definitions.get(name)) and given.untouched:
            return not_attempted(name, given, source)
    others: dict[str, str] = {}
    for source in sorted(sources.values(), key=lambda source: source.path.count("/")):
        if name in source.unreachable:
            return f"{name} {source.unreachable[name]}."
        for other, definition in source.definitions.items():
            if other not in asked and not (definition.stub or definition.is_indirect):
                others.setdefault(other, source.place(definition.line))
    for other in _lookalikes(name, asked, others):
        differs = "letter case" if other.lower() == name.lower() else "spelling"
        return (
            f"{name} is not defined, but {other} is ({others[other]}). "
            f"Its {differs} differs: the name must be exactly {name}."
        )
    for source in sources.values():
        if (stub := source.definitions.get(name)) and stub.stub:
            return not_attempted(name, stub, source)
    return ""


def _lookalikes(name: str, asked: set[str], others: Iterable[str]) -> Iterator[str]:
    """The names, closest first, that are nearer to `name` than to any other one asked for."""

    def plain(word: str) -> str:
        return word.lower().replace("_", "")

    spellings = {plain(other): other for other in others}
    for close in difflib.get_close_matches(plain(name), spellings, cutoff=0.8):
        if difflib.get_close_matches(close, list(map(plain, asked)), n=1) == [plain(name)]:
            yield spellings[close]


def not_attempted(name: str, stub: Definition, source: Source) -> str:
    state = "as it was handed out" if stub.untouched else "an empty stub"
    return f"{name} is still {state} ({source.place(stub.line)})."


def some(paths: Iterable[str]) -> str:
    names = sorted(map(one_line, paths))
    if len(names) > 6:
        names[5:] = [f"{len(names) - 5} more files"]
    return listed(names) or "nothing"
