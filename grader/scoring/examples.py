"""The example in feedback: a small failing call to paste, what it returned, and where that is
wrong."""

import contextlib
import inspect
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from grader.assignment.case_run import Failure
from grader.assignment.loaded import LoadedAssignment
from grader.assignment.suite import GRADED_SEED, Call, Case, Check
from grader.feedback import FeedbackPart as Part
from grader.feedback import Role
from grader.languages.adapter import Reply, Syntax
from grader.languages.sources import Function
from grader.results import Status
from grader.scoring.student import Student
from grader.text import shortened
from grader.values import wire
from grader.values.compare import Comparison, describe, place, without_rounding

_ARGUMENT_ITEMS = 150  # above this, an argument is described and not spelt out
_RESULT_ITEMS = 40
_AROUND = 2  # entries on each side of the first wrong one, in a result that is larger
_CALLS = 3
_ATTEMPTS = 150


def example(
    failure: Failure, title: str, functions: Mapping[str, Function], syntax: Syntax
) -> list[Part]:
    calls, comparison = failure.calls[-_CALLS:], failure.comparison
    last = calls[-1][1] if calls else Reply()
    if failure.status is Status.MISSING:
        return [Part(Role.VERBATIM if "\n" in last.message else Role.TEXT, last.message)]
    shown = _Values(syntax, failure)
    parts = [Part(Role.TEXT, _reason(failure, last)), Part(Role.HEADING, _heading(failure, title))]
    for call, reply in calls:
        outputs = functions[call[0]].outputs
        apart = reply.failure or isinstance(reply.value, tuple)  # and not in one vector
        parts.append(Part(Role.CALL, call_text(call, syntax, outputs if apart else 1)))
        if comparison and failure.returned:
            parts.append(Part(Role.EXPECTED, shown.expected(comparison, failure.output, outputs)))
        if not reply.failure:
            parts.append(Part(Role.GOT, shown.text(reply.value)))
    if comparison and not failure.returned:
        parts.append(Part(Role.COMPARED, shown.text(comparison.got)))
        parts.append(Part(Role.WITH, shown.expected(comparison)))
    if failure.status is Status.RAISED:
        parts.append(Part(Role.TRACEBACK, shortened(last.message, 2000)))
    if printed := shortened(last.printed.strip(), 400).splitlines()[:8]:
        parts += [Part(Role.HEADING, "It printed:"), Part(Role.PRINTED, "\n".join(printed))]
    # Where two large values begin alike, the reason has said all that there is to say.
    got = [part.text for part in parts if part.role is Role.GOT]
    return [p for p in parts if p.text and not (p.role is Role.EXPECTED and p.text in got)]


def call_text(call: Call, syntax: Syntax, outputs: int = 1) -> str:
    arguments = [
        syntax.show(value) if _is_small(value, _ARGUMENT_ITEMS) else f"<{describe(value)}>"
        for value in wire.decode(call[1])
    ]
    return syntax.show_call(call[0], arguments, outputs)


def result_text(reply: Reply, syntax: Syntax) -> str:
    return "an error" if reply.failure else _Values(syntax, Failure(Status.WRONG)).text(reply.value)


def _reason(failure: Failure, last: Reply) -> str:
    if failure.status is not Status.WRONG:
        return "" if failure.status is Status.RAISED else last.message
    mismatch, comparison, sentences = failure.mismatch, failure.comparison, [failure.message]
    value = "result" if failure.returned else "compared value"
    if failure.output is not None:
        value = f"{place((), failure.output)} of the result"
    elif comparison and all(map(_is_one_number, comparison[:2])):
        mismatch = None  # two numbers speak for themselves
    if mismatch:
        sentences.append(mismatch.sentence(value))
        if last.value is None:
            sentences.append("Is the result returned, and not only printed?")
    return shortened(" ".join(sentences).strip(), 2000)


def _heading(failure: Failure, title: str) -> str:
    if len(failure.calls) != 1 or (failure.status is Status.WRONG and not failure.returned):
        return f"This should hold: {title}."
    if all(_is_small(value, _ARGUMENT_ITEMS) for value in wire.decode(failure.calls[0][0][1])):
        return "Smallest input that shows it:"
    return "The smallest input that shows it is too large to print in full:"


class _Values:
    """Shows the values of one failure, with as many digits as it takes to see the difference."""

    def __init__(self, syntax: Syntax, failure: Failure) -> None:
        self._syntax, self._digits = syntax, 6
        self._index = failure.mismatch.index if failure.mismatch else 0
        if comparison := failure.comparison:
            while self._digits < 18 and self.text(comparison.got) == self.text(comparison.expected):
                self._digits += 4

    def expected(self, comparison: Comparison, output: int | None = None, count: int = 1) -> str:
        text = self.text(without_rounding(comparison.expected, comparison.atol))
        if output is None:
            return text
        return self._syntax.show_outputs([text if n == output else None for n in range(count)])

    def text(self, value: Any) -> str:
        value = _plain(value)
        if isinstance(value, tuple) and 0 < len(value) <= _RESULT_ITEMS:
            return self._syntax.show_outputs([self._one(part) for part in value])
        return self._one(value)

    def _one(self, value: Any) -> str:
        if _is_small(value, _RESULT_ITEMS):
            return self._syntax.show(value, self._digits)
        if not isinstance(value, list | np.ndarray):
            return f"<{describe(value)}>"
        items = value if isinstance(value, list) else value.ravel()
        start = max(0, min(self._index, len(items)) - _AROUND)
        texts = [
            self._syntax.show(item, self._digits) if _is_small(item, 8) else "..."
            for item in _plain(list(items[start : start + 2 * _AROUND + 1]))
        ]
        texts = ["..."] * (start > 0) + texts + ["..."] * (start + len(texts) < len(items))
        return f"<{describe(value)}: {', '.join(texts)}>"


def _plain(value: Any) -> Any:
    """What a check computes may be of any type, and is seldom of Python's own."""
    return wire.decode(wire.encode(value, lossy=True))


def _is_one_number(value: Any) -> bool:
    return isinstance(value, int | float) or (isinstance(value, np.ndarray) and value.size == 1)


def _is_small(value: Any, room: float) -> bool:
    """Whether it is plain data with at most `room` items. It may be a student's, of any shape."""
    waiting = [value]
    while waiting and room >= 0:
        item = waiting.pop()
        if isinstance(item, np.ndarray):  # an empty one may still have any number of rows
            room -= math.prod(max(length, 1) for length in item.shape)
        elif isinstance(item, list | tuple | dict):
            room -= len(item)
            waiting += [*item, *item.values()] if isinstance(item, dict) else item
        elif isinstance(item, str):
            room -= len(item) // 25
        elif not isinstance(item, int | float | complex | None):
            return False
    return room >= 0


class _Enough(BaseException):
    """Not an Exception, so that Hypothesis stops."""


def shrink(
    assignment: LoadedAssignment, student: Student, check: Check, case: Case, failure: Failure
) -> Failure:
    """Draw the check's cases again, so that Hypothesis meets the failure and shrinks it."""
    from grader.assignment.drawing import draw  # a handout needs no Hypothesis

    test, target = assignment.tests[check.id], case.values
    if not hasattr(test, "hypothesis"):
        return failure
    best, attempts = failure, 0
    frozen = {other.values for other in check.cases}

    def take(values: bytes) -> None:
        nonlocal best, attempts
        if values != target and not attempts and values in frozen:
            return  # still on the way to the smallest frozen failure
        attempts += 1
        if attempts > _ATTEMPTS or student.fatal.keys() & check.functions:
            raise _Enough
        found = assignment.run(check, Case(values, [], []), student.ask)
        if found and (found.status, found.returned) == (failure.status, failure.returned):
            best = min(found, best, key=lambda failure: failure.size)  # the later is the simpler
            raise AssertionError

    fixed = inspect.signature(test).parameters
    with contextlib.suppress(_Enough, Exception):
        draw(test, GRADED_SEED, {k: v for k, v in wire.decode(target).items() if k in fixed}, take)
    return best
