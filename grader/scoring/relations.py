"""One relation, such as a factor or a shift, that holds between all answers and the right ones."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from grader.scoring import input_kinds
from grader.values.arrays import Array, as_numbers
from grader.values.mismatch import place

_LEAST = 3  # different right answers that are missed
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
_ALL, _REST, _FRONT = slice(None), slice(1, None), slice(None, -1)
# What is said of rows or entries, and the parts of the answer and the right one that then agree.
_PLACES = [
    ("is in reverse order, {0} by {0}", slice(None, None, -1), _ALL),
    ("is right but for its first {0}", _REST, _REST),
    ("is right but for its last {0}", _FRONT, _FRONT),
    ("is shifted by one index: each {0} comes one place late", _REST, _FRONT),
    ("is shifted by one index: each {0} comes one place early", _FRONT, _REST),
    ("lacks its first {0}", _ALL, _REST),
    ("lacks its last {0}", _ALL, _FRONT),
    ("has one {0} too many, at the start", _REST, _ALL),
    ("has one {0} too many, at the end", _FRONT, _ALL),
]


class GotAndRight(NamedTuple):
    arguments: dict[str, Any]
    got: Any
    right: Any


def between(pairs: list[GotAndRight]) -> str:
    """In words that follow "Every answer", or nothing."""
    pairs = [
        GotAndRight(pair.arguments, as_numbers(pair.got), as_numbers(pair.right)) for pair in pairs
    ]
    if any(side is None or side.dtype.kind == "c" for pair in pairs for side in pair[1:]):
        return ""
    is_truth = all(pair.right.dtype == bool for pair in pairs)
    pairs = [GotAndRight(p.arguments, p.got.astype(float), p.right.astype(float)) for p in pairs]
    if len({pair.right.tobytes() for pair in pairs if not _close(pair.got, pair.right)}) < _LEAST:
        return ""
    return next((each for each in (*([] if is_truth else _by_value(pairs)), *_by_place(pairs))), "")


def _close(got: Array, right: Array) -> bool:
    cancelled = 1e-13 * max(1, float(np.abs(right).max(initial=0)))
    return got.shape == right.shape and np.allclose(got, right, 1e-5, cancelled)


def _by_value(pairs: list[GotAndRight]) -> Iterator[str]:
    def holds(made: Iterable[Array]) -> bool:
        return all(map(_close, (pair.got for pair in pairs), made))

    if any(pair.got.shape != pair.right.shape for pair in pairs):
        return
    rights = [pair.right for pair in pairs]
    got, right = np.concatenate([p.got for p in pairs], None), np.concatenate(rights, None)
    if not np.ptp(got) > 1e-9 * np.ptp(right):  # it is constant, but for rounding
        return
    yield from (fact for fact, function in _FUNCTIONS.items() if holds(map(function, rights)))
    largest, smallest = np.argmax(abs(right)), np.argmin(abs(right))
    factor, offset = got[largest] / right[largest], got[smallest] - right[smallest]
    if not math.isclose(factor, 1, rel_tol=1e-3) and holds(factor * each for each in rights):
        yield _by_a_factor(factor)
    # Both ways round, or a large offset would hide the differences that remain.
    if abs(offset) > 1e-4 and holds(r + offset for r in rights) and _close(got - offset, right):
        yield f"is {abs(offset):.6g} too {'high' if offset > 0 else 'low'}"
    sizes = [input_kinds.sizes(pair.arguments) for pair in pairs]
    for size in (size for size in sizes[0] if all(size in each for each in sizes)):
        for power, how in ((1, "multiplied"), (-1, "divided")):
            if holds(r * float(each[size]) ** power for r, each in zip(rights, sizes, strict=True)):
                yield f"is the right one {how} by {size}"


def _by_a_factor(factor: float) -> str:
    for used, wanted in ((a, b) for a in _BASES for b in _BASES):
        if math.isclose(factor, math.log(wanted, used), rel_tol=1e-5):
            return (
                f"is {factor:.4g} times the right one, as if its logarithms were in "
                f"{_BASES[used]} and not {_BASES[wanted]}"
            )
    return f"is {factor:.4g} times the right one"


def _by_place(pairs: list[GotAndRight]) -> Iterator[str]:
    dimensions = {side.ndim for pair in pairs for side in pair[1:]}
    nouns = ["entry"] if dimensions == {1} else ["row", "column"] if dimensions == {2} else []
    for axis, noun in enumerate(nouns):
        sides = [(pair.got.swapaxes(0, axis), pair.right.swapaxes(0, axis)) for pair in pairs]
        # In a short one, or one that holds a single value, much is true by chance.
        varied = [(g, r) for g, r in sides if len(r) > 1 and len(np.unique(r)) > 1]
        if len({right.tobytes() for got, right in varied if not _close(got, right)}) < _LEAST:
            continue
        for fact, theirs, ours in _PLACES:
            if all(_close(got[theirs], right[ours]) for got, right in sides):
                yield fact.format(noun)
        if all(got.shape == right.shape for got, right in sides):
            wrong = {n for g, r in sides for n in range(min(len(r), 100)) if not _close(g[n], r[n])}
            if len(wrong) == 1 and all(_close(got[100:], right[100:]) for got, right in sides):
                yield f"is right but for its {place([], wrong.pop()).replace('entry', noun)}"
