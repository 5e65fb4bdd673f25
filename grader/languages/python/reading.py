"""Reading a Python file or notebook, so that a syntax error spoils only the block that holds it."""

import re
import tokenize
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import islice, pairwise

from msgspec.structs import replace

from grader.languages.python import exports, magics
from grader.languages.python.definitions import bound, does_nothing, parse_quietly
from grader.languages.sources import Definition, Source, first_lines, unreadable
from grader.scripts.steps import Kind
from grader.text import CODE_ENCODING, decode, one_line, shortened

SUFFIXES = (".py", ".ipynb")
MAX_CHARACTERS = 1_000_000
MAX_ERRORS = 500
_MAX_NOTES = 5
_MAX_BRACKETS = 200  # Python's own limit

# Just enough of Python's grammar to see where statements begin in code that does not parse.
_TOKEN = re.compile(
    r"""\#.* | \\\n | [][(){}\n]
      | (?P<long>\"{3}|'{3}) (?:\\[\s\S]|(?!(?P=long))[\s\S])*+ (?P=long)?
      | (?P<short>["']) (?:\\[\s\S]|(?!(?P=short)).)*+ (?P=short)?""",
    re.VERBOSE,
)
_BLOCK = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_NEVER_IN_BRACKETS = re.compile(r"(?:def|class|import) ")
_FRESH_START = re.compile(r"^(?:(?:def|class|import) |from \S+ import |@\w|\w+ = )", re.MULTILINE)
_DEF = re.compile(r"^([ \t]*)def[ \t]+(\w+)|^(\w+)[ \t]*=[ \t]*lambda\b", re.MULTILINE)
_PYTHON_2 = {
    r"(^|[:;])\s*print(\s+[\w\"'[{]|[\"']|\s*>>)": "print needs parentheses in Python 3",
    r"^\s*exec\s+[\w\"']": "exec needs parentheses in Python 3",
    r"^\s*except\s+([\w.]+|\(.*\))\s*,\s*[a-z_]\w*\s*:": "write `except Error as name:`",
    r"^\s*raise\s+[\w.]+\s*,": "write `raise Error(message)`",
    r"^[^#\"']*<>": "write != for <>",
    r"^[^#\"']*[=(+]\s*`[^`]+`": "write repr(x) for backticks",
    r"^[^#\"']*\b\d+L\b": "integers take no L in Python 3",
    r"^[^#\"']*\bur[\"']": "write r for the prefix ur",
    r"\blambda\s*\(|^\s*def\s+\w+\s*\(([\w\s,]*,)?\s*\(": "parameters cannot be tuples in Python 3",
}


def read(path: str, data: bytes) -> Source:
    return _guarded(path, lambda: _script(path, decode(data, _declared_encoding(data))))


def read_cells(path: str, cells: Mapping[int, str]) -> Source:
    source = replace(_unparsed(path, "".join(cells.values())), cells=first_lines(cells))
    bodies = map(magics.body, cells.values())
    return _guarded(path, lambda: _parsed(source, map(_without_magics, bodies)))


def _guarded(path: str, reading: Callable[[], Source]) -> Source:
    try:
        return reading()
    except (ValueError, SyntaxError) as error:
        return unreadable(path, "python", str(error))
    except RecursionError:
        return unreadable(path, "python", "its code is nested too deeply")


def _declared_encoding(data: bytes) -> str:
    """As in `# coding: latin-1`."""
    lines = re.sub(rb"[\x80-\xff]", b"?", data[:1000]).splitlines()
    with suppress(SyntaxError):  # it names no encoding
        if (name := tokenize.detect_encoding(iter(lines).__next__)[0]) != "utf-8":
            return name
    return CODE_ENCODING


def _script(path: str, text: str) -> Source:
    """It may be a notebook's export, or have magics of its own."""
    _require_short(text)
    script = exports.restored(text, comments=True)
    # What looks like an exporter's comment may be the student's own, and then seldom fits in.
    if script.hidden and _error(_without_magics(script.code)):
        plain = exports.restored(text, comments=False)
        script = min(script, plain, key=lambda each: _error_count(_without_magics(each.code)))
    source = replace(_unparsed(path, script.text), unfolded=script.unfolded)
    source = _parsed(source, [_without_magics(script.code) if _error(script.code) else script.code])
    for name, definition in source.definitions.items():
        if definition.line in script.hidden:
            source.definitions[name] = replace(definition, is_fallback=True)
    return source


def _unparsed(path: str, text: str) -> Source:
    return Source(path=path, language="python", text=text, runnable="", definitions={})


def _without_magics(code: str) -> str:
    return magics.as_python(code, _statements(code, 0))


def _error_count(code: str) -> int:
    return sum(bool(error) for _, error in islice(_blocks(code), 10 * MAX_ERRORS))


def _require_short(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"it holds more than {MAX_CHARACTERS:,} characters of code")


def _parsed(source: Source, parts: Iterable[str]) -> Source:
    """Fill in `source` from the parts of its text, which Python would read one by one."""
    _require_short(source.text)
    runnable, line = [], 1
    notes: list[str] = []
    lost: dict[str, Definition] = {}
    for code, error in (block for part in parts for block in _blocks(part)):
        runnable.append("\n" * code.count("\n") if error else code)
        if error:
            notes.append(_explained(error, code, line, source))
            text = " ".join(re.sub(r"(?m)^[ \t]*+#.*", "", code).split())  # as in any export
            for name, offset in _names_in(code):
                kind = Kind.CLASS if code.startswith("class") and not offset else Kind.FUNCTION
                lost[name] = Definition(line=line + offset, kind=kind, text=text, problem=notes[-1])
            if len(notes) > MAX_ERRORS:
                raise ValueError(f"it has more than {MAX_ERRORS} syntax errors. {notes[0]}")
        line += code.count("\n")

    source = replace(source, runnable="".join(runnable), unreachable={}, methods={})
    statements = parse_quietly(source.runnable).body
    source.definitions.update(bound(statements, source))
    source = replace(source, is_empty=not notes and all(map(does_nothing, statements)))
    for name, definition in lost.items():
        kept = source.definitions.get(name)
        if kept is None or kept.stub or kept.assigned:
            source.definitions[name] = definition
    told = {definition.problem for definition in source.definitions.values()}
    notes = [f"{note}\nThat part of the file was skipped." for note in notes if note not in told]
    if (more := len(notes) - _MAX_NOTES) > 1:
        notes[_MAX_NOTES:] = [f"{source.path} has {more} more syntax errors."]
    return replace(source, notes=notes)


def _blocks(code: str) -> Iterator[tuple[str, SyntaxError | None]]:
    """Cut code into consecutive pieces, so that each error spoils one top-level block."""
    if not _error(code):
        yield code, None
        return
    start = reread = 0
    while start < len(code):
        header, end = start, len(code)  # header: where the decorators end
        for previous, here in pairwise(_statements(code, start)):
            if _BLOCK.match(code, previous):
                header = previous
            if _BLOCK.match(code, here) and code[header] != "@":
                end = here
                break
        error = _error(code[start:end])
        # A bracket or a string that was left open has swallowed the blocks after it.
        if error and (fresh := _FRESH_START.search(code, header + 1, end)):
            if (reread := reread + end - fresh.start()) > MAX_CHARACTERS:
                raise ValueError("too many of its brackets or strings are never closed")
            end = fresh.start()
            error = _error(code[start:end])
        yield code[start:end], error
        start = end


def _statements(code: str, start: int) -> Iterator[int]:
    """The offsets of the lines that begin outside any string or bracket."""
    yield start
    depth = 0
    for token in _TOKEN.finditer(code, start):
        depth = max(0, depth + (token[0] in "([{") - (token[0] in ")]}"))
        if token[0] == "\n" and (
            not 0 < depth <= _MAX_BRACKETS or _NEVER_IN_BRACKETS.match(code, token.end())
        ):
            depth = 0
            yield token.end()


@lru_cache(maxsize=1)  # a script is compiled to see whether it has magics, and then for its blocks
def _error(code: str) -> SyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "<hand-in>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except ValueError as error:
        return SyntaxError(str(error))
    except (RecursionError, MemoryError):
        return SyntaxError("this is nested too deeply for Python")
    return None


def _explained(error: SyntaxError, block: str, first: int, source: Source) -> str:
    lines = block.rstrip().split("\n")
    number = error.lineno or block[: max(0, block.find("\0"))].count("\n") + 1
    number = min(number, len(lines))
    text = shortened(lines[number - 1].strip(), 160)
    # Python counted the lines that it names from the top of the block.
    cause = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
    cause = f"{type(error).__name__}: {cause}"
    for pattern, advice in _PYTHON_2.items():
        if re.search(pattern, text):
            cause = f"this is Python 2, and the code is run by Python 3: {advice}"
            break
    return f"{source.place(first + number - 1)}: {one_line(cause)}\n    {one_line(text)}"


def _names_in(block: str) -> Iterator[tuple[str, int]]:
    """The functions that a broken block was meant to define, and how many lines into it."""
    offset = position = 0
    if named := re.match(r"class[ \t]+(\w+)", block):
        yield named[1], 0
    for match in _DEF.finditer(block):
        offset += block.count("\n", position, match.start())
        position = match.start()
        if not (match[1] and block.startswith("class ")):
            yield match[2] or match[3], offset
