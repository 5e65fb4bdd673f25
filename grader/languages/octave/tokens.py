"""Octave's text as statements of tokens: enough to see where blocks begin and end.

Octave itself does the parsing, in the sandbox, so any text at all is accepted here.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

OPENERS = {"do", "for", "function", "if", "parfor", "switch", "try", "unwind_protect", "while"}
CLOSERS = {
    "end", "end_try_catch", "end_unwind_protect", "endarguments", "endfor", "endfunction", "endif",
    "endparfor", "endswitch", "endwhile", "until",
}  # fmt: skip
KEYWORDS = OPENERS | CLOSERS | {
    "break", "case", "catch", "classdef", "continue", "else", "elseif", "global", "otherwise",
    "persistent", "return", "unwind_protect_cleanup",
}  # fmt: skip

_TOKEN = re.compile(
    r"""(?P<comments> ^[ \t]*[%\#]\{[ \t]*$ )
      | (?P<space> [ \t]+ | (?:\.\.\..*|\\[ \t]*)\n | [%\#].* )
      | (?P<word> [A-Za-z_]\w* )
      | (?P<number> \d\w*(?:\.(?!\.\.)\w*)? )
      | (?P<string> "(?:\\[\s\S]|""|[^"\\\n])*+"? )
      | (?P<sign> [=~!<>]= | \.' | [\s\S] )""",
    re.VERBOSE | re.MULTILINE | re.ASCII,
)
_QUOTED = re.compile(r"'(?:''|[^'\n])*+'?")
_COMMENT_MARK = re.compile(r"^[ \t]*[%#]([{}])[ \t]*$", re.MULTILINE)


class Token(NamedTuple):
    kind: Literal["keyword", "name", "field", "number", "string", "sign"]
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


Statement = list[Token]


def statements(text: str) -> Iterator[Statement]:
    """Without comments or separators. A keyword is always the first token of its statement."""
    statement: Statement = []
    brackets: list[str] = []
    position = 0
    while match := _TOKEN.match(text, position):
        start, position = match.span()
        group, word = match.lastgroup, match[0]
        if group == "comments":
            position = _after_comments(text, start)
        elif group == "word":
            # No bracket left open by a slip can hide the next function.
            fresh = word == "function" and statement and statement[-1].text == "\n"
            if statement and statement[-1].text == "." and statement[-1].end == start:
                statement.append(Token("field", word, start))
            elif fresh or (word in KEYWORDS and not brackets and not _is_command(statement)):
                if statement:
                    yield statement
                statement, brackets = [Token("keyword", word, start)], []
            else:
                statement.append(Token("name", word, start))
        elif group in ("number", "string"):
            statement.append(Token("number" if group == "number" else "string", word, start))
        elif word == "'" and not _transposes(statement, brackets, start):
            quoted = _QUOTED.match(text, start)
            assert quoted
            statement.append(Token("string", quoted[0], start))
            position = quoted.end()
        elif word in (",", ";", "\n") and not brackets:
            if statement:
                yield statement
            statement = []
        elif group == "sign":
            statement.append(Token("sign", word, start))
            if word in ("(", "[", "{"):
                brackets.append(word)
            elif word in (")", "]", "}"):
                del brackets[-1:]
    if statement:
        yield statement


def _after_comments(text: str, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[1] == "{" else -1
        if not depth:
            return mark.end()
    return len(text)


def _is_command(statement: Statement) -> bool:
    """Whether a further word is only an argument, as in `dbstop if error`."""
    return bool(statement) and all(token.kind == "name" for token in statement[:2])


def _transposes(statement: Statement, brackets: list[str], start: int) -> bool:
    """Whether a quote is the operator, and not the start of a string."""
    if not statement or (last := statement[-1]).kind == "keyword":
        return False
    if last.kind == "sign" and last.text not in (")", "]", "}", "'", ".'"):
        return False
    if last.end == start:
        return True
    return brackets[-1] == "(" if brackets else not _is_command(statement)
