"""The example in feedback: a small failing call to paste, what it returned, and where that is
wrong."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

import numpy as np

from grader.assignment.judging import Failure
from grader.assignment.suite import Check
from grader.feedback import FeedbackPart as Part
from grader.feedback import Role
from grader.languages.adapter import Syntax
from grader.languages.sources import Function, Verbatim
from grader.results import Status
from grader.scoring.transcript import Transcript
from grader.scripts.script import result_of
from grader.scripts.steps import Call, Reply
from grader.text import counted, shortened
from grader.values import tensors, wire
from grader.values.compare import without_rounding
from grader.values.mismatch import Comparison, describe, place
from grader.values.size import is_small
from grader.values.wire import Link, Opaque

_RESULT_ITEMS = 40
_AROUND = 2  # entries on each side of the first wrong one, in a result that is larger
_CALLS = 3  # that stand alone
_WHOLE_STEPS = 30
_FIRST_STEPS, _LAST_STEPS = 8, 4  # of a longer script


def example(
    failure: Failure, check: Check, functions: Mapping[str, Function], syntax: Syntax
) -> list[Part]:
    steps = failure.calls[0 if failure.is_in_a_script else -_CALLS :]
    last, shown = steps[-1][1] if steps else Reply(), _Values(syntax, failure)
    if failure.status is Status.MISSING:
        return [Part(Role.VERBATIM if "\n" in last.message else Role.TEXT, last.message)]
    transcript = Transcript(steps, failure.given, functions, syntax, check.options.public)
    argument = transcript.name_of(failure.argument) if failure.argument else ""
    parts = [
        Part(Role.TEXT, _reason(failure, last, argument)),
        Part(Role.HEADING, _heading(failure, check.title, transcript.is_whole)),
        *_steps(failure, steps, transcript.lines, shown),
    ]
    if argument and (comparison := failure.comparison):
        parts += [Part(Role.CALL, argument), Part(Role.EXPECTED, shown.expected(comparison))]
        parts.append(Part(Role.GOT, shown.text(comparison.got)))
    elif not failure.returned:
        for name, value in list(transcript.changed().items())[-_CALLS:]:
            parts += [Part(Role.CALL, name), Part(Role.GOT, shown.one(value))]
        if comparison := failure.comparison:
            parts.append(Part(Role.COMPARED, shown.text(comparison.got)))
            parts.append(Part(Role.WITH, shown.expected(comparison)))
    if failure.status is Status.RAISED:
        parts.append(Part(Role.TRACEBACK, shortened(last.message, 2000)))
    if printed := shortened(last.printed.strip(), 400).splitlines()[:8]:
        parts += [Part(Role.HEADING, "It printed:"), Part(Role.PRINTED, "\n".join(printed))]
    # Where two large values begin alike, the reason has said all that there is to say.
    got = [part.text for part in parts if part.role is Role.GOT]
    parts = [p for p in parts if p.text and not (p.role is Role.EXPECTED and p.text in got)]
    return list(_in_blocks(parts))


def _in_blocks(parts: list[Part]) -> Iterator[Part]:
    """Lines that follow one another are pasted as one."""
    for role, group in groupby(parts, key=lambda part: part.role):
        run = list(group)
        yield from [Part(role, "\n".join(p.text for p in run))] if role is Role.CALL else run


def _steps(
    failure: Failure, steps: list[tuple[Call, Reply]], lines: list[str], shown: "_Values"
) -> Iterator[Part]:
    is_of_all = not _is_of_one_step(failure)  # or what the others gave is beside the point
    needed = _needed(steps, _CALLS if is_of_all else 1)
    numbers = [number for number, line in enumerate(lines) if line and number in needed]
    if len(numbers) > _WHOLE_STEPS:
        left_out = len(numbers) - _FIRST_STEPS - _LAST_STEPS
        lines[numbers[_FIRST_STEPS]] = f"# ... and {counted(left_out, 'more step')}"
        del numbers[_FIRST_STEPS + 1 : -_LAST_STEPS]
    for number in numbers:
        (call, reply), is_to_blame = steps[number], failure.returned and number == numbers[-1]
        yield Part(Role.CALL, lines[number])
        if is_to_blame and failure.comparison:
            outputs = _count_of_outputs(result_of(call, reply.value))
            yield Part(Role.EXPECTED, shown.expected(failure.comparison, failure.output, outputs))
        is_shown = is_to_blame or not call.key or (is_of_all and number in numbers[-_CALLS:])
        if is_shown and not reply.failure:
            yield from _got(call, reply, shown, failure.file, is_needed=is_to_blame)
        elif is_shown and reply.raised and failure.status is Status.WRONG:  # the check caught it
            name = "".join(reply.raised.classes[:1]).rpartition(".")[2][:60]
            yield Part(Role.GOT, f"<raises {name or 'an error'}>")


def _needed(steps: list[tuple[Call, Reply]], count: int) -> set[int]:
    """The last few, and all but the plain calls whose results those never come to use."""
    needed = {*range(len(steps))[-count:]}
    for number, (call, reply) in reversed([*enumerate(steps)]):
        links = wire.links_in(call.arguments)
        is_plain = call.is_by_name and not (links or call.in_place or reply.value is None)
        if number in needed or not (call.key and is_plain):
            needed |= {number, *(int(link.key) for link in links if link.kind == "result")}
    return needed


def _count_of_outputs(value: Any) -> int:
    """Several may come as a list, or as the rows or entries of one array."""
    if isinstance(value, np.ndarray) and value.ndim:
        return value.size if value.size == max(value.shape) else len(value)
    return len(value) if isinstance(value, tuple | list) else 1


def _got(call: Call, reply: Reply, shown: "_Values", file: str, *, is_needed: bool) -> list[Part]:
    value = result_of(call, reply.value)
    if call.operation == "run":
        name, text = (
            (file, value["files"][file]) if file in value["files"] else ("printed", value["stdout"])
        )
        return [Part(Role.GOT, f"{name}: {shortened(repr(text), 400)}")]
    if call.operation == "backward":
        return []
    if (
        call.key
        and not (is_needed or call.operation == "read")
        and isinstance(value, Link | Opaque | None)
    ):
        return []
    return [Part(Role.GOT, shown.text(value))]


def length(failure: Failure, functions: Mapping[str, Function], syntax: Syntax) -> int:
    return sum(map(len, Transcript(failure.calls, failure.given, functions, syntax).lines))


def result_text(reply: Reply, syntax: Syntax) -> str:
    return "an error" if reply.failure else _Values(syntax, Failure(Status.WRONG)).text(reply.value)


def _reason(failure: Failure, last: Reply, argument: str) -> str:
    if failure.status is not Status.WRONG:
        return (
            failure.message if failure.status is Status.RAISED else failure.message or last.message
        )
    mismatch, comparison, sentences = failure.mismatch, failure.comparison, [failure.message]
    value = (
        "result" if failure.returned else f"argument {argument}" if argument else "compared value"
    )
    if failure.returned and failure.calls[-1][0].operation in ("read", "getattr"):
        value = "value"
    if failure.output is not None:
        value = f"{place((), failure.output)} of the result"
    elif comparison and all(map(_is_one_number, comparison[:2])):
        mismatch = None  # two numbers speak for themselves
    if mismatch:
        sentences.append(mismatch.sentence(value))
        if last.value is None and value == "result":
            sentences.append("Is the result returned, and not only printed?")
    return shortened(" ".join(sentences).strip(), 2000)


def _is_of_one_step(failure: Failure) -> bool:
    return bool(failure.returned or failure.argument) or failure.status is not Status.WRONG


def _heading(failure: Failure, title: str, is_whole: bool) -> str:
    if not (_is_of_one_step(failure) and (failure.is_in_a_script or len(failure.calls) == 1)):
        return f"This should hold: {title}."
    if failure.calls[-1][0].operation == "read":
        return "Once your code has run:"
    if is_whole:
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
            return self._syntax.show_outputs([self.one(part) for part in value])
        return self.one(value)

    def one(self, value: Any) -> str:
        if is_small(value, _RESULT_ITEMS):
            return self._syntax.show(value, self._digits)
        if (
            isinstance(value, dict)
            and len(value) <= _RESULT_ITEMS // 4
            and all(is_small(k, 2) for k in value)
        ):
            return self._syntax.show({key: Verbatim(self.one(part)) for key, part in value.items()})
        if not (isinstance(value, list | np.ndarray) or tensors.is_tensor(value)):
            return f"<{describe(value)}>"
        items = (
            value
            if isinstance(value, list)
            else np.ravel(tensors.numbers(value) if tensors.is_tensor(value) else value)
        )
        start = max(0, min(self._index, len(items)) - _AROUND)
        texts = [
            self._syntax.show(item, self._digits) if is_small(item, 8) else f"<{describe(item)}>"
            for item in _plain(list(items[start : start + 2 * _AROUND + 1]))
        ]
        texts = ["..."] * (start > 0) + texts + ["..."] * (start + len(texts) < len(items))
        return f"<{describe(value)}: {', '.join(texts)}>"


def _plain(value: Any) -> Any:
    """What a check computes may be of any type, and is seldom of Python's own."""
    return wire.decode(wire.encode(value, lossy=True))


def _is_one_number(value: Any) -> bool:
    return isinstance(value, int | float) or (isinstance(value, np.ndarray) and value.size == 1)
