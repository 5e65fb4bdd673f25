"""Code as functions made of statements. Nothing is parsed, so any text at all can be read."""

import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from grader.languages.octave import tokens as octave

MAX_CHARACTERS = 300_000  # of one file
STRING = '"'  # stands for any string
OPENING, CLOSING = {"(", "[", "{"}, {")", "]", "}"}
KEYWORDS = {"python": {*keyword.kwlist}, "octave": {*octave.KEYWORDS, "true", "false"}}

_PYTHON = re.compile(
    r"""\#.* | \\\n | \n[ \t]*
      | [rRbBfFuU]{0,2}(?: \"{3}[\s\S]*?\"{3} | '{3}[\s\S]*?'{3}
                         | "(?:\\[\s\S]|[^"\\\n])*+"? | '(?:\\[\s\S]|[^'\\\n])*+'? )
      | (?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)? | (?:self\.)?\w+ | [=!<>:]= | \*\* | // | \S""",
    re.VERBOSE,
)
_NEVER_IN_BRACKETS = {"class", "def", "elif", "import", "return", "while"}
_OCTAVE_CLAUSES = {"case", "catch", "else", "elseif", "otherwise"}


@dataclass(slots=True)
class Statement:
    words: list[str]
    depth: int  # greater for those in a block than for the one that opens it
    first: int  # line
    last: int


@dataclass(eq=False)
class ComparedFunction:
    """Or else all of a file that is outside its functions."""

    path: str
    language: str
    name: str = ""
    line: int = 0
    parameters: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)  # Octave's
    body: list[Statement] = field(default_factory=list)


def language_of(path: str, text: str) -> str:
    """A notebook, or a file that lacks its extension, may be in either."""
    if path.lower().endswith((".py", ".m")):
        return "octave" if path.lower().endswith(".m") else "python"
    return "octave" if re.search(r"(?m)^[ \t]*+function[ \t]+[\w[]", text) else "python"


def functions_in(path: str, text: str) -> list[ComparedFunction]:
    is_octave = (language := language_of(path, text)) == "octave"
    found, depth = [ComparedFunction(path, language)], -1  # that of the function which is open
    for statement in (_octave if is_octave else _python)(text[:MAX_CHARACTERS]):
        if statement.depth <= depth:
            depth = -1
        # An Octave function needs no `end`. In Python, one inside another is a part of that.
        if statement.words[0] == ("function" if is_octave else "def") and (is_octave or depth < 0):
            found.append(_from_header(path, language, statement))
            depth = statement.depth
        else:
            found[-1 if depth >= 0 else 0].body.append(statement)
    return found


def _from_header(path: str, language: str, header: Statement) -> ComparedFunction:
    words = header.words[1:]
    bracket = words.index("(") if "(" in words else len(words)
    *outputs, name = [*filter(str.isidentifier, words[:bracket])] or ["?"]
    pairs = pairwise(words[bracket:])
    parameters = [word for before, word in pairs if before in ("(", ",") and word.isidentifier()]
    return ComparedFunction(path, language, name, header.first, parameters, outputs)


def _python(text: str) -> Iterator[Statement]:
    words: list[str] = []
    line = first = last = indent = depth = brackets = 0
    for word in _PYTHON.findall(f"\n{text}"):
        if word[0] in "\n\\#":
            line += "\n" in word
            indent = len(word.expandtabs()) - 1 if word[0] == "\n" else -1
            continue
        opens = words[-1:] == [":"] and words[0] in KEYWORDS["python"]
        is_new_line = indent >= 0 and (not brackets or opens or _cannot_follow(words[-1], word))
        if is_new_line or (opens and not brackets) or word == ";":
            if words:
                yield Statement(words, depth, first, last)
            words, brackets, first = [], 0, line
            depth = indent if is_new_line else depth + opens
        if '"' in word or "'" in word:
            line += word.count("\n")
            word = STRING
        brackets = max(0, brackets + (word in OPENING) - (word in CLOSING))
        indent, last = -1, line
        if word != ";":
            words.append(word)
    if words:
        yield Statement(words, depth, first, last)


def _cannot_follow(before: str, word: str) -> bool:
    """In brackets. One was then left open, and must not make one statement of all the rest."""
    if word in KEYWORDS["python"] or before in KEYWORDS["python"]:
        return word in _NEVER_IN_BRACKETS
    return word.isidentifier() and (before[-1].isalnum() or before in CLOSING)


def _octave(text: str) -> Iterator[Statement]:
    line, position, depth = 1, 0, 0
    for tokens in _octave_statements(text):
        words = [STRING if t.kind == "string" else t.text for t in tokens if t.text != "\n"]
        first = line + text.count("\n", position, tokens[0].start)
        position = tokens[-1].start
        line = first + text.count("\n", tokens[0].start, position)
        depth = max(0, depth - (words[0] in octave.CLOSERS))
        yield Statement(words, max(0, depth - (words[0] in _OCTAVE_CLAUSES)), first, line)
        depth += words[0] in octave.OPENERS


def _octave_statements(text: str) -> Iterator[list[octave.Token]]:
    """Where a bracket is left open, each line is taken for one."""
    for tokens in octave.statements(text):
        signs = [token.text for token in tokens]
        if "\n" in signs and sum((sign in OPENING) - (sign in CLOSING) for sign in signs) > 0:
            lines = groupby(tokens, lambda token: token.text in ("\n", ";"))
            yield from (list(line) for is_between, line in lines if not is_between)
        else:
            yield tokens
