"""What an Octave file defines, found without running any of it."""

import re
from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from grader.languages.octave.tokens import CLOSERS, OPENERS, Statement, Token, statements
from grader.languages.sources import Definition, Source, first_lines, stem, unreadable
from grader.scripts.steps import Kind
from grader.text import CODE_ENCODING, decode

SUFFIXES = (".m",)
MAX_CHARACTERS = 1_000_000
MAX_FUNCTIONS = 500
NAME = re.compile(r"[A-Za-z_]\w{0,99}", re.ASCII)


@dataclass(frozen=True)
class Excerpt:
    line: int
    code: str


@dataclass(frozen=True, kw_only=True)
class Routine:
    """One function, cut out of its file."""

    name: str
    inputs: list[str]
    outputs: list[str]
    line: int
    before: str  # its code is `before + name + after`, and is closed by an `end`
    after: str
    plain: str  # without its name, comments or layout
    words: set[str]  # every name that it could call, even by way of a string
    uses: set[str]  # of those, the ones that are plainly not its own variables
    stub: bool
    unclosed: bool  # a block in it has no `end`

    def called(self, name: str) -> Excerpt:
        return Excerpt(self.line, self.before + name + self.after)


@dataclass(frozen=True)
class Outline:
    kind: str  # "function", "classdef" or "script", as its first statement makes it
    routines: list[Routine]
    loose: list[Excerpt]  # the statements outside any function


def read(path: str, data: bytes) -> Source:
    return _read(path, decode(data, CODE_ENCODING))


def read_cells(path: str, cells: Mapping[int, str]) -> Source:
    """As a script, so that its first function keeps its own name."""
    return replace(_read(path, "".join(["1;\n", *cells.values()])), cells=first_lines(cells, 2))


def _read(path: str, text: str) -> Source:
    if len(text) > MAX_CHARACTERS or len(outline(text).routines) > MAX_FUNCTIONS:
        limits = f"{MAX_CHARACTERS:,} characters or {MAX_FUNCTIONS} functions"
        return unreadable(path, "octave", f"it holds more than {limits}")
    file = outline(text)
    definitions = {
        name: Definition(
            line=routine.line,
            kind=Kind.FUNCTION,
            text=routine.plain,
            parameters=len(routine.inputs),
            stub=routine.stub,
            local=file.kind == "function" and name != stem(path),
            uses=sorted(routine.uses),
            mentions=sorted(routine.words),
        )
        for name, routine in routines(path, file).items()
    }
    source = Source(path=path, language="octave", text=text, runnable=text, definitions=definitions)
    return replace(source, unreachable=_unreachable(source, file))


def routines(path: str, file: Outline) -> dict[str, Routine]:
    """By name. As in Octave, a file that starts with a function gives it the file's own name."""
    found = {routine.name: routine for routine in file.routines}
    if file.kind == "function":
        found.setdefault(stem(path), file.routines[0])
    return {name: routine for name, routine in found.items() if NAME.fullmatch(name)}


def _unreachable(source: Source, file: Outline) -> dict[str, str]:
    found = {}
    if file.kind == "script" and not file.routines:
        found[stem(source.path)] = (
            f"is not defined: {source.path} is a script, with no line that begins with `function`"
        )
    for statement in file.loose:
        if handle := re.match(r"(\w+)\s*=\s*@", statement.code):
            place = source.place(statement.line)
            found[handle[1]] = f"is a variable of a script ({place}). Define it with `function`"
    return found


@lru_cache(maxsize=128)
def outline(text: str) -> Outline:
    parts = list(statements(text))
    first = parts[0][0].text if parts else ""
    if first == "classdef":
        return Outline(first, [], [Excerpt(1, text)])
    starts = [0, *(match.end() for match in re.finditer("\n", text))]
    routines, loose, done = [], [], 0
    for start, stop, unclosed in [*(_nested(parts) or _flat(parts)), (len(parts), 0, 0)]:
        for part in parts[done:start]:
            loose.append(Excerpt(bisect(starts, part[0].start), text[part[0].start : part[-1].end]))
        if stop:
            line = bisect(starts, parts[start][0].start)
            routines.append(_routine(text, parts[start:stop], line, unclosed))
        done = stop
    return Outline(first if first == "function" else "script", routines, loose)


_Span = tuple[int, int, int]  # a function's statements, and how many of its blocks are left open


def _step(statement: Statement) -> int:
    first = statement[0]
    if first.kind != "keyword":
        return int(first.text == "arguments" and len(statement) == 1)
    return (first.text in OPENERS) - (first.text in CLOSERS)


def _nested(parts: list[Statement]) -> list[_Span]:
    """The outermost functions, provided that every block is closed."""
    spans, depth = [], 0
    start = outside = None
    for number, part in enumerate(parts):
        if part[0].text == "function" and start is None:
            start, outside = number, depth
        depth += _step(part)
        if depth < 0:
            return []
        if start is not None and depth == outside:
            spans.append((start, number + 1, 0))
            start = None
    return [] if depth else spans


def _flat(parts: list[Statement]) -> list[_Span]:
    """Each function runs until the next, so that an `end` too few or too many spoils only one."""
    starts = [number for number, part in enumerate(parts) if part[0].text == "function"]
    spans = []
    for start, limit in pairwise([*starts, len(parts)]):
        stop, depth, least = limit, 0, 1
        for number in range(start, limit):
            depth += _step(parts[number])
            if depth < least:
                stop, least = number + 1, depth
        spans.append((start, stop, depth if least > 0 else 0))
    return spans


def _routine(text: str, parts: list[Statement], line: int, open_blocks: int) -> Routine:
    outputs, name, inputs, rest = _header(parts[0])
    body = [part for part in [rest, *parts[1 : None if open_blocks else -1]] if part]
    tokens = [token for part in body for token in part]
    names = {token.text for token in tokens if token.kind == "name"}
    strings = [token.text[1:-1] for token in tokens if token.kind == "string"]
    variables = {*inputs, *outputs, *(a.text for a, b in pairwise(tokens) if b.text == "=")}
    plain = ("end" if t.text in CLOSERS - {"until"} else t.text for t in tokens)
    return Routine(
        name=name.text,
        inputs=inputs,
        outputs=outputs,
        line=line,
        before=text[parts[0][0].start : name.start],
        after=text[name.end : parts[-1][-1].end] + "\nend" * (open_blocks == 1),
        plain=" ".join([*outputs, "=", *inputs, ":", *plain]),
        words=names | set(re.findall(r"\w+", " ".join(strings))),
        uses=(names | set(filter(str.isidentifier, strings))) - variables,
        stub=all(map(_does_nothing, body)),
        unclosed=open_blocks > 1 or (open_blocks == 1 and parts[-1][0].text == "endfunction"),
    )


def _header(header: Statement) -> tuple[list[str], Token, list[str], Statement]:
    """The outputs, the name, the inputs, and any statement that follows with no separator."""
    texts = [token.text for token in header]
    opening = texts.index("(") if "(" in texts else len(texts)
    closing = texts.index(")") if ")" in texts else opening
    at = texts.index("=") + 1 if "=" in texts[:opening] else opening - 1
    name = header[at] if 0 < at < len(header) else Token("name", "", header[0].end)
    outputs = [token.text for token in header[1:at] if token.kind == "name"]
    inputs = [text for before, text in pairwise(texts[opening:closing]) if before in ("(", ",")]
    return outputs, name, inputs, header[closing + 1 :]


def _does_nothing(statement: Statement) -> bool:
    text = " ".join(token.text for token in statement).lower()
    return text == "return" or (statement[0].text == "error" and "not implemented" in text)
