"""Choosing among edits on different lines that all pass. Where there is doubt, none is dropped."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from grader.edits.candidates import REPLACED
from grader.edits.tree import Block
from grader.scoring.suspects.editable import Line, Version

MOST_LINES = 3  # that are worth showing as alternatives
_NAME = re.compile(r"[A-Za-z_]\w*")
_ADDS_UP = re.compile(r"\s*(\w+)\s*([-+]=|=\s*\1\s*[-+])")
_SETS = re.compile(r"\s*(?:for\s)?(.*?)(?:[-+*/]?=(?!=)|\sin\s|\.append\()")


class Found(NamedTuple):
    mends: list[Version]  # the likeliest first
    is_clear: bool  # that the first is at the faulty line


def ranked(start: Sequence[Block], mends: list[Version]) -> Found:
    before = _counts(start)
    # One that leaves a variable or a helper unused only goes round the line that is wrong.
    direct = [m for m in mends if not any(n == 1 < before[w] for w, n in _counts(m.blocks).items())]
    mends = direct or mends
    mends = [mend for mend in mends if not mend.edit.is_rare] or mends
    if len(mends) != 2 or any(mend.level <= REPLACED or mend.lines[1:] for mend in mends):
        return Found(mends, len(mends) == 1)
    # A step that is left out between two lines could go on either. A correction belongs where the
    # value is worked out, unless that adds up terms, and a conversion, such as a log, where it is
    # used.
    for first, second in (mends, mends[::-1]):
        if _feeds(start, first.lines[0], second.lines[0]):
            is_later = second.edit.converts or _ADDS_UP.match(_at(start, first.lines[0])[1])
            return Found([second, first] if is_later else [first, second], True)
    return Found(mends, False)


def _counts(blocks: Sequence[Block]) -> Counter[str]:
    """Of the names that the code gives to something."""
    lines = [line for block in blocks for line in block.text.split("\n")]
    given = {name for line in lines for name in _set_in(line)}
    given.update(_name_of(block) for block in blocks)
    return Counter(name for line in lines for name in _NAME.findall(line) if name in given)


def _feeds(blocks: Sequence[Block], first: Line, second: Line) -> bool:
    (home, text), (user, later) = _at(blocks, first), _at(blocks, second)
    names = _set_in(text) if home == user else [_name_of(home)]
    return (home != user or first < second) and bool({*names} & {*_NAME.findall(later)})


def _at(blocks: Sequence[Block], line: Line) -> tuple[Block, str]:
    block = max(
        (b for b in blocks if b.path == line[0] and b.line <= line[1]), key=lambda b: b.line
    )
    return block, block.text.split("\n")[line[1] - block.line]


def _set_in(line: str) -> list[str]:
    return _NAME.findall(sets[1]) if (sets := _SETS.match(line)) and "(" not in sets[1] else []


def _name_of(block: Block) -> str:
    return str(re.findall(r"(\w+)\s*[(:]|$", block.text)[0])
