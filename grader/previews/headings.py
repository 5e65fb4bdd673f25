"""Finds the line at which each answer starts. Where in doubt, it finds none."""

import re
from typing import NamedTuple

Label = tuple[str, ...]  # 1.2b is ("1", "2", "b")

NUMBERS = re.compile(r"[-\u2212\d.,%\s]+")
# What may stand before a heading in source text: a comment sign, or a LaTeX command.
_MARKUP = re.compile(r"^(?:[\s#%*=]|\\(?:(?:sub)*section|paragraph|textbf)\*?\{)+")
_HEADING = re.compile(
    r"""(?:(?:answer|solution)\s(?:to\s|for\s)?)?
    (?P<word>(?:question|problem|exercise|section|part|task|answer|solution)[\s\#]*
           | (?:ex|q|p)[.\s]*(?=\d) )?
    (?: (?P<number>[1-9]\d?(?:\.[1-9]\d?)*) (?!\.?\d)
        (?: [.:]?\s*\((?P<bracketed>[a-z])\) | \.?\s?(?P<closed>[a-z])\)
          | \.?(?P<joined>[a-z])\b | \s(?P<spaced>[a-z])(?=[.:]|$) )?
      | \(?(?P<letter>[a-z])(?=\)|\.\s|(?(word)(?:[.:]|$)|(?!))) )
    (?P<mark>[.:)}]*) (?:(?<=\))|\s|$) \s* (?P<rest>.*)""",
    re.IGNORECASE | re.VERBOSE,
)
# After a number, these make it the subject of a sentence, or a value.
_SENTENCE = re.compile(r"(?!yes\b|no\b)[a-z]{2,}\b(?!\()|[=<>+*/%,\u00b1\u00d7]")
_VALUE = re.compile(r"[-\u2212]?\s?\d")
# After a line that ends so, the next one is the same sentence.
_UNFINISHED = re.compile(
    r"(?:[=\u2248]|\b(?:in|of|from|see|is|are|was|to|than|and|by|at|as|with|the|about|using"
    r"|part|question|problem|section|equation|[Ff]igure|[Tt]able))$"
)
_LEADER = re.compile(r"(?:\.\s?){4,}\s*\d+$")
_TITLE = re.compile(r"[A-Z][A-Za-z-]{2}")


class _Heading(NamedTuple):
    label: Label  # only a letter, for "(b)"
    has_word: bool  # such as "Problem"
    has_mark: bool  # the dot of "2.", which an item of a list always has


def find(lines: list[str], questions: list[str]) -> dict[str, int]:
    """The index of the first line that is a heading for each question. No line is blank."""
    lines = [" ".join(_MARKUP.sub("", line[:300]).split()) for line in lines]
    padded = ["", *lines, ""]
    found = [_heading(*padded[index : index + 3]) for index in range(len(lines))]
    _drop_contents(lines, found)
    _drop_lists(found)
    by_label = {_label(question): question for question in questions}
    by_name = {question.lower(): question for question in questions}
    starts: dict[str, int] = {}
    numbers: Label = ()  # of the latest heading, which "(b)" belongs to
    for index, (line, heading) in enumerate(zip(lines, found, strict=True)):
        if heading is None:
            name = re.sub(r"\s*(?:\(.*\))?[:}]?$", "", line).lower()  # such as "logProd (5 points)"
            if name in by_name and name[:1].isalpha():
                starts.setdefault(by_name[name], index)
            continue
        label = heading.label if heading.label[0].isdigit() else numbers + heading.label
        own = tuple(filter(str.isdigit, label))
        if label != numbers[: len(label)]:  # a page's header may repeat "Problem 1"
            numbers = own
        for candidate in (label, own) if heading.label[0].isdigit() else (label,):
            if candidate in by_label:
                starts.setdefault(by_label[candidate], index)
    return starts


def _label(question: str) -> Label:
    return tuple(re.findall(r"\d+|[a-z]+", re.sub(r"^[a-z]+\W?(?=\d)", "", question.lower())))


def _heading(before: str, line: str, after: str) -> _Heading | None:
    match = _HEADING.fullmatch(line)
    if not match or _UNFINISHED.search(before) or _LEADER.search(line):
        return None
    word, number, mark, rest = match.group("word", "number", "mark", "rest")
    letter = "".join(filter(None, match.group("bracketed", "closed", "joined", "spaced", "letter")))
    label = (*(number.split(".") if number else ()), *letter.lower())
    if not (mark or match["bracketed"] or match["closed"]) and _SENTENCE.match(rest):
        return None
    if number and not word and not mark:
        # "2 N" and "2x" are parts of formulas.
        if "." not in number and not (match["bracketed"] or match["closed"] or _TITLE.match(rest)):
            return None
        if not letter and _VALUE.match(rest):
            return None
        beside = [other for other in (before, after) if "." in other and NUMBERS.fullmatch(other)]
        if NUMBERS.fullmatch(line) and beside:  # a column of values, or a plot's axis
            return None
    return _Heading(label, bool(word), bool(mark))


def _drop_contents(lines: list[str], found: list[_Heading | None]) -> None:
    """A table of contents lasts until other text comes, or one of its headings comes again."""
    listed: set[Label] | None = None
    for index, (line, heading) in enumerate(zip(lines, found, strict=True)):
        if line.lower().rstrip(":") in ("contents", "table of contents"):
            listed = set()
        elif listed is not None and heading and heading.label not in listed:
            listed.add(heading.label)
            found[index] = None
        elif heading or not line[-1:].isdigit():
            listed = None


def _drop_lists(found: list[_Heading | None]) -> None:
    """Tell "2." as a step of an answer from "2." as the second problem."""
    any_word = any(h and h.has_word and len(h.label) == 1 and h.label[0].isdigit() for h in found)
    problem = step = 0
    for index, heading in enumerate(found):
        if not heading or not heading.label[0].isdigit():
            continue
        number = int(heading.label[0])
        is_plain = len(heading.label) == 1 and not heading.has_word
        if is_plain and (any_word or number <= problem or (heading.has_mark and 0 < step < number)):
            found[index], step = None, number
        else:
            problem, step = number, 0
