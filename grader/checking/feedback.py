"""Putting a failure into words: the call, what was expected, and what came back."""

import textwrap
from collections.abc import Iterable
from typing import Any

import numpy as np

from grader.assignment.suite import Call
from grader.checking.trial import Failure
from grader.languages.adapter import Language
from grader.results import Status
from grader.text import printable, shortened
from grader.values import wire
from grader.values.compare import describe

WIDTH = 75
_ARGUMENT_ITEMS = 150  # above this, an argument is described and not spelt out
_RESULT_ITEMS = 40
_CALLS = 3


def prose(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_long_words=False, break_on_hyphens=False)


def paragraphs(texts: Iterable[str]) -> str:
    return printable("\n\n".join(filter(None, texts)))


def evidence(failure: Failure, title: str, language: Language) -> str:
    if failure.status is Status.MISSING:
        return failure.reason if "\n" in failure.reason else prose(failure.reason)
    single = len(failure.calls) == 1
    lines = []
    for call, reply in failure.calls[-_CALLS:]:
        lines.append(call_text(call, language))
        if not reply.failure and not (single and failure.shown):
            lines.append(f"returned  {_shown(reply.value, language, _RESULT_ITEMS, 6)}")
    if failure.shown:
        lines += _side_by_side(*failure.shown, language)
    reason = shortened(failure.reason, 2000)
    if failure.status is Status.RAISED:
        lines += ["", reason]
        reason = ""
    printed = failure.calls[-1][1].printed.strip() if failure.calls else ""
    heading = "Smallest input that shows it:" if single else prose(f"This should hold: {title}.")
    return paragraphs(
        [
            prose(reason),
            f"{heading}\n{_indented(lines)}",
            printed and f"It printed:\n{_indented(shortened(printed, 400).splitlines()[:8])}",
        ]
    )


def length(failure: Failure, language: Language) -> int:
    """How much there is to read in its calls."""
    return sum(len(call_text(call, language)) for call, _ in failure.calls)


def call_text(call: Call, language: Language) -> str:
    name, arguments = call
    shown = (_shown(value, language, _ARGUMENT_ITEMS, None) for value in wire.decode(arguments))
    return f"{name}({', '.join(shown)})"


def _side_by_side(expected: Any, got: Any, language: Language) -> list[str]:
    for digits in (6, 10, 17):  # as many as it takes to see the difference
        first, second = (_shown(v, language, _RESULT_ITEMS, digits) for v in (expected, got))
        if first != second:
            break
    return [f"expected  {first}", f"got       {second}"]


def _shown(value: Any, language: Language, limit: int, digits: int | None) -> str:
    if not _is_small(value, limit):
        return f"<{describe(value)}>"
    return shortened(language.show(value, digits), 25 * limit)


def _is_small(value: Any, room: int) -> bool:
    """Whether it is plain data with at most `room` items. It may be a student's, of any shape."""
    waiting = [value]
    while waiting and room >= 0:
        item = waiting.pop()
        if isinstance(item, np.ndarray):
            room -= max([item.size, *item.shape]) + (
                room if item.size == 0 and item.ndim > 2 else 0
            )
        elif isinstance(item, list | tuple | dict):
            room -= len(item)
            waiting += item.values() if isinstance(item, dict) else item
        elif not isinstance(item, int | float | complex | str | None):
            return False
    return room >= 0


def _indented(lines: list[str]) -> str:
    return textwrap.indent("\n".join(lines), "  ")
