"""What a function's wrong answers have in common, where the numbers alone show it.

Each statement holds for every call of the visible checks, and rests on several different ones.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from grader.assignment.suite import Suite
from grader.scoring import input_kinds
from grader.scoring.replay import Verdict
from grader.scripts.steps import Reply
from grader.values import wire
from grader.values.arrays import Array, as_numbers
from grader.values.compare import same
from grader.values.forms import conform
from grader.values.mismatch import Mismatch, place

_LEAST = 3  # different right answers that it misses
_BASES = {2: "base 2", math.e: "base e", 10: "base 10"}
_FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "has the wrong sign": np.negative,
    "is 1 minus the right one": lambda right: 1 - right,
    "is 1 over the right one": lambda right: 1 / right,
    "is the square of the right one": np.square,
    "is the square root of the right one": np.sqrt,
    "is the log of the right one": np.log,
    "is e to the power of the right one": np.exp,
}


class _Answer(NamedTuple):
    arguments: dict[str, Any]  # by parameter
    got: Any  # in the form of `right`, as far as it goes into that. None where it raised
    right: Any
    is_wrong: bool


def noticed(suite: Suite, name: str, verdicts: list[Verdict]) -> str:
    """A sentence or two, or nothing."""
    answers = _answers(suite, name, verdicts)
    if len({wire.encode(a.right, lossy=True) for a in answers if a.is_wrong}) < _LEAST:
        return _only_where(answers)
    return " ".join(filter(None, [_of_outputs(answers), _only_where(answers)]))


def _answers(suite: Suite, name: str, verdicts: list[Verdict]) -> list[_Answer]:
    replies: dict[int, tuple[Reply, bool]] = {}
    for verdict in verdicts:
        options = verdict.check.options
        if (
            options.hidden
            or options.ties
            or options.random
            or options.any_size
            or not options.weight
        ):
            continue
        for number, case in enumerate(verdict.check.cases):
            for index in case.student:
                call = suite.calls[index]
                is_its = call.function == name and call.operation in ("call", "apply", "read")
                if is_its and not call.in_place and (reply := verdict.replies.get(call)):
                    failed = number in verdict.failures or replies.get(index, (0, False))[1]
                    replies[index] = reply, failed
    return [_answer(suite, name, index, *replied) for index, replied in replies.items()]


def _answer(suite: Suite, name: str, index: int, reply: Reply, failed: bool) -> _Answer:
    call, right, got = suite.calls[index], wire.decode(suite.answers[index]), reply.value
    by_position, by_name = call.split(wire.decode(call.arguments)[call.operation == "apply" :])
    arguments = dict(zip(suite.functions[name].parameters, by_position, strict=False)) | by_name
    with suppress(Mismatch):
        got = None if reply.failure else conform(got, right, any_size=True)
    return _Answer(arguments, got, right, failed and not same(got, right))


def _only_where(answers: list[_Answer]) -> str:
    kind = input_kinds.shared([(answer.arguments, answer.is_wrong) for answer in answers])
    return kind and f"It goes wrong only where {kind}."


def _of_outputs(answers: list[_Answer]) -> str:
    if not any(isinstance(answer.right, tuple) for answer in answers):
        return _sentence("Every answer", answers)
    counts = {len(v) if isinstance(v, tuple) else 0 for a in answers for v in (a.got, a.right)}
    if len(counts) > 1:
        return ""
    if counts == {2} and all(same(answer.got[::-1], answer.right) for answer in answers):
        return "The two values of the result are in the wrong order."
    sentences = []
    for key in range(counts.pop()):
        parts = [a._replace(got=a.got[key], right=a.right[key]) for a in answers]
        parts = [a._replace(is_wrong=a.is_wrong and not same(a.got, a.right)) for a in parts]
        subject = f"The {place((), key)} of the result"
        is_right = not any(part.is_wrong for part in parts)
        sentences.append(
            f"{subject} is right." if is_right else _sentence(f"{subject} always", parts)
        )
    return " ".join(filter(None, sentences)).replace("always is", "is always")


def _sentence(subject: str, answers: list[_Answer]) -> str:
    numeric = [a._replace(got=_real(a.got), right=_real(a.right)) for a in answers]
    if any(answer.got is None or answer.right is None for answer in numeric):
        return ""
    if len({answer.right.tobytes() for answer in numeric if answer.is_wrong}) < _LEAST:
        return ""
    return next((f"{subject} {fact}." for fact in (*_by_value(numeric), *_by_place(numeric))), "")


def _real(value: Any) -> Array | None:
    numbers = as_numbers(value)
    return None if numbers is None or numbers.dtype.kind == "c" else numbers.astype(float)


def _close(got: Array, right: Array) -> bool:
    scale = float(np.abs(right).max(initial=0))
    return got.shape == right.shape and np.allclose(got, right, 1e-5, 1e-7 * scale + 1e-12)


def _by_value(answers: list[_Answer]) -> Iterator[str]:
    def holds(made: Callable[[_Answer], Array]) -> bool:
        return all(_close(answer.got, made(answer)) for answer in answers)

    if any(answer.got.shape != answer.right.shape for answer in answers):
        return
    got = np.concatenate([answer.got.ravel() for answer in answers])
    right = np.concatenate([answer.right.ravel() for answer in answers])
    if np.ptp(got) == 0:
        return
    yield from (fact for fact, of in _FUNCTIONS.items() if holds(lambda a, of=of: of(a.right)))  # type: ignore[misc]
    largest, smallest = np.argmax(abs(right)), np.argmin(abs(right))
    factor, offset = got[largest] / right[largest], got[smallest] - right[smallest]
    if not math.isclose(factor, 1, rel_tol=1e-3) and holds(lambda a: factor * a.right):
        yield _by_a_factor(factor)
    if abs(offset) > 1e-4 and holds(lambda a: a.right + offset) and _close(got - offset, right):
        yield f"is {abs(offset):.4g} too {'high' if offset > 0 else 'low'}"
    sizes = [input_kinds.sizes(answer.arguments) for answer in answers]
    for size in (size for size in sizes[0] if all(size in each for each in sizes)):
        for power, how in ((1, "multiplied"), (-1, "divided")):
            pairs = zip(answers, sizes, strict=True)
            if all(_close(a.got, a.right * float(each[size]) ** power) for a, each in pairs):
                yield f"is the right one {how} by {size}"


def _by_a_factor(factor: float) -> str:
    for used, wanted in ((a, b) for a in _BASES for b in _BASES):
        if math.isclose(factor, math.log(wanted, used), rel_tol=1e-5):
            return (
                f"is {factor:.4g} times the right one, as if its logarithms were in "
                f"{_BASES[used]} and not {_BASES[wanted]}"
            )
    return f"is {factor:.4g} times the right one"


def _by_place(answers: list[_Answer]) -> Iterator[str]:
    dimensions = {value.ndim for answer in answers for value in (answer.got, answer.right)}
    nouns = {1: ["entry"], 2: ["row", "column"]}.get(max(dimensions) * (len(dimensions) == 1), [])
    for axis, noun in enumerate(nouns):
        pairs = [(a.got.swapaxes(0, axis), a.right.swapaxes(0, axis)) for a in answers]
        # In a short one, or one that holds a single value, much is true by chance.
        telling = {r.tobytes() for g, r in pairs if len(r) > 1 and np.ptp(r) and not _close(g, r)}
        rest, front, back = slice(1, None), slice(None, -1), slice(None, None, -1)
        whole = slice(None)
        for fact, theirs, ours in [
            (f"has its {noun.replace('y', 'ie')}s in reverse order", back, whole),
            (f"is right but for its first {noun}", rest, rest),
            (f"is right but for its last {noun}", front, front),
            (f"is shifted by one index: each {noun} comes one place late", rest, front),
            (f"is shifted by one index: each {noun} comes one place early", front, rest),
            (f"lacks its first {noun}", whole, rest),
            (f"lacks its last {noun}", whole, front),
            (f"has one {noun} too many, at the start", rest, whole),
            (f"has one {noun} too many, at the end", front, whole),
        ]:
            if len(telling) >= _LEAST and all(_close(g[theirs], r[ours]) for g, r in pairs):
                yield fact
        if len(telling) >= _LEAST and all(got.shape == right.shape for got, right in pairs):
            wrong = {n for g, r in pairs for n in range(len(r)) if not _close(g[n], r[n])}
            if len(wrong) == 1:
                yield f"is right but for its {place([], wrong.pop()).replace('entry', noun)}"
