"""Telling a student why something that is asked for was not found: the nearest miss."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from grader.files import DOCUMENTS
from grader.languages.sources import HEADER, Definition, Source
from grader.text import listed, one_line

_SEARCHED_BYTES = 2**25
_EXPORTS = (*DOCUMENTS, ".html", ".htm")
_ADVICE = "Hand in the notebook or the file of code itself."
_HEADER = re.compile(rf"{HEADER} ?[(:]")  # prose may say "the function mean" too


def files_not_run(names: Collection[str], files: Mapping[str, bytes]) -> dict[str, str]:
    """For each function that is in a file which is not read as code, what to tell the student."""
    found: dict[str, str] = {}
    budget = _SEARCHED_BYTES if names else -1
    for path in sorted(files, key=lambda path: (len(files[path]), path)):
        if (budget := budget - len(files[path])) < 0:
            break
        if any(name.encode() in files[path] for name in names):
            text = re.sub(r"<[^<>]*>", "", files[path].decode("latin-1"))
            for name in {*_HEADER.findall(text)}.intersection(names):
                found.setdefault(name, f"{name} is in {path}, which cannot be run. {_ADVICE}")
    return found


def exports_not_run(paths: Iterable[str]) -> str:
    """For a hand-in in which nothing was found."""
    exports = [path for path in paths if path.lower().endswith(_EXPORTS)]
    return f"Code in {some(exports)} cannot be run. {_ADVICE}" if exports else ""


def why_absent(
    name: str, asked: set[str], sources: Mapping[str, Source], not_run: Mapping[str, str]
) -> str:
    """The nearest miss, or nothing where there is none."""
    if doubt := other_case(name, asked, sources):
        return f"{name} is not defined, but {doubt}"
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
    for source in sources.values():
        if name not in source.definitions and (line := _line_of_header(name, source)):
            return (
                f"{name} is not defined. It is written at {source.place(line)}, but in a comment, "
                "a string, or a part that leaves no function behind, such as a %%timeit cell."
            )
    if name in not_run:
        return not_run[name]
    for other in _lookalikes(name, asked, others):
        return (
            f"{name} is not defined, but {other} is ({others[other]}). "
            f"Its spelling differs: the name must be exactly {name}."
        )
    for source in sources.values():
        if (stub := source.definitions.get(name)) and stub.stub:
            return not_attempted(name, stub, source)
    return ""


def other_case(name: str, asked: set[str], sources: Mapping[str, Source]) -> str:
    """What they have in another letter case, and why it was not taken for it."""
    is_stub = any(name in source.definitions for source in sources.values())
    alike = {
        other: f"{other} ({source.place(definition.line)})"
        for source in reversed([*sources.values()])
        for other, definition in source.definitions.items()
        if other != name and other.lower() == name.lower()
        if not (definition.stub or definition.borrowed or (is_stub and other in asked))
    }
    if not alike:
        return ""
    if twins := sorted(other for other in asked - {name} if other.lower() == name.lower()):
        why = f"The assignment also asks for {listed(twins)}, so letter case matters"
    elif len(alike) > 1:
        why = "Their letter case differs, and there is no telling which is meant"
    else:
        why = "Its letter case differs, and it may be something else"
    found = f"{some(alike.values())} {'are' if len(alike) > 1 else 'is'}"
    return f"{found}. {why}: the name must be exactly {name}."


def _line_of_header(name: str, source: Source) -> int:
    headers = _HEADER.finditer(source.text) if name in source.text else ()
    return next((source.text.count("\n", 0, h.start()) + 1 for h in headers if h[1] == name), 0)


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
