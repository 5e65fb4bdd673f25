"""Judging by value: first the type, then the shape, then the numbers. Nothing is broadcast."""

import math
from typing import Any

import numpy as np

from grader.values import tables
from grader.values.arrays import Array, as_numbers
from grader.values.forms import conform, differing_labels, differing_members, matched_parts
from grader.values.mismatch import Comparison, Mismatch, first_of, inside

SAME = 1e-5, 1e-9  # the rtol and atol within which two answers are one
# By dtype, the least rtol, and the least atol as a share of the largest entry.
_ROUNDING = {
    np.dtype("f4"): (1e-5, 1e-6),
    np.dtype("c8"): (1e-5, 1e-6),
    np.dtype("f2"): (1e-2, 1e-3),
}
_CANCELLED = 1e-13  # of the largest entry: what rounding may leave where another cancels to 0
_LARGEST_SCALE = 100  # or one huge entry would let the small ones be anything
_MEANT = 1e-40  # rounding leaves nothing as small as this, even when it is squared


def expect(
    got: Any, expected: Any, *, rtol: float = 1e-7, atol: float | None = None, why: str = ""
) -> None:
    """Fail the check unless `got` equals `expected` by value.

    Two integers, booleans or strings must be equal. By default, `atol` allows for rounding where
    an entry should be 0.
    """
    __tracebackhide__ = True
    try:
        _compare(conform(got, expected), expected, rtol, atol)
    except Mismatch as mismatch:
        mismatch.why, mismatch.comparison = why, Comparison(got, expected, rtol, atol)
        raise mismatch.with_traceback(None) from None  # so that a debugger stops in the check


def same(got: Any, other: Any) -> bool:
    """Whether two answers, right or wrong, are the same but for their form and for rounding."""
    return difference(got, other) is None


def difference(got: Any, other: Any) -> Mismatch | None:
    try:
        _compare(conform(got, other), other, *SAME, equal_nan=True)
    except Mismatch as mismatch:
        return mismatch
    return None


def accepts(comparison: Comparison, other: Any) -> bool:
    """Whether `expect` would have passed with `other` in place of what it got."""
    try:
        expect(other, comparison.expected, rtol=comparison.rtol, atol=comparison.atol)
    except Mismatch:
        return False
    return True


def may_be_rounding(failed: Comparison) -> bool:
    """Whether an `expect` with no `atol` failed only on an answer that is next to 0 throughout.

    Only the author knows whether 1e-17 is a small probability, or what rounding has left of 0."""
    if failed.atol is not None or not failed.rtol:
        return False
    loosely, tightly = (accepts(failed._replace(atol=a), failed.got) for a in (_CANCELLED, _MEANT))
    return loosely and not tightly


def without_rounding(expected: Any, atol: float | None) -> Any:
    """For showing: 0 in place of the 1e-16 that is left where an answer cancels."""
    if isinstance(expected, tuple):
        return tuple(without_rounding(part, atol) for part in expected)
    if isinstance(expected, np.ndarray) and expected.dtype.kind == "f":
        return np.where(abs(expected) <= _absolute(expected, atol), 0.0, expected)
    is_zero = isinstance(expected, float) and abs(expected) <= _absolute(expected, atol)
    return 0.0 if is_zero else expected


def _absolute(expected: Any, atol: float | None, rtol: float = _CANCELLED) -> Any:
    """The `atol` of each entry. With none given and no `rtol` either, numbers must be equal."""
    if atol is not None:
        return atol
    allowed = min(rtol, _CANCELLED) * min(_largest(expected) or 1, _LARGEST_SCALE)
    return allowed * ((expected == 0) | (abs(expected) > _MEANT))


def _largest(numbers: Any) -> float:
    if isinstance(numbers, float) and math.isfinite(numbers):
        return abs(numbers)
    return float(np.abs(numbers).max(initial=0, where=np.isfinite(numbers)))


def _should_be(expected: Any, got: Any) -> str:
    for digits in (6, 10, 17):  # as many as it takes to see the difference
        first, second = (
            f"{value:.{digits}g}" if isinstance(value, float | complex) else f"{value!r:.60}"
            for value in (expected, got)
        )
        if first != second:
            break
    return f"should be {first}, and is {second}."


def _compare(
    got: Any, expected: Any, rtol: float, atol: float | None, equal_nan: bool = False
) -> None:
    """Compare two values of one form."""
    if type(got) is float and isinstance(expected, float) and math.isfinite(expected):
        if not abs(got - expected) <= _absolute(expected, atol, rtol) + rtol * abs(expected):
            raise Mismatch(_should_be(without_rounding(expected, atol), got))
    elif type(got) is type(expected) is int:
        if got != expected:
            raise Mismatch(_should_be(expected, got))
    elif tables.is_table(got):
        _compare_tables(got, expected, rtol, atol)
    elif not isinstance(got, tuple) and (wanted := as_numbers(expected)) is not None:
        _compare_numbers(np.asarray(as_numbers(got)), wanted, rtol, atol, equal_nan)
    elif isinstance(got, np.ndarray):
        _compare(got.tolist(), expected.tolist(), rtol, atol, equal_nan)
    elif isinstance(got, list) and all(isinstance(word, str) for word in got):
        if got != expected:
            words, others = np.array(got, object), np.array(expected, object)
            raise _differing(words != others, words, others)
    elif isinstance(got, dict | tuple | list):
        for key, part in matched_parts(got, expected):
            with inside(expected, key):
                _compare(part, expected[key], rtol, atol, equal_nan)
    elif isinstance(got, set | frozenset) and got != expected:
        raise differing_members(got, expected, "item")
    elif got != expected:
        raise Mismatch(_should_be(expected, got))


def _compare_tables(got: Any, expected: Any, rtol: float, atol: float | None) -> None:
    """Missing values are equal. The names of the axes, and the dtypes, are not compared."""
    if mismatch := differing_labels(got, expected):
        raise mismatch
    for theirs, ours in zip(tables.columns(got), tables.columns(expected), strict=True):
        one, other = as_numbers(theirs), as_numbers(ours)
        if not (one is None or other is None) and _agree(one, other, rtol, atol, nan=True).all():
            continue
        cells = zip(tables.items(theirs), tables.items(ours), expected.index, strict=True)
        for number, (cell, wanted, row) in enumerate(cells):
            try:
                _compare(conform(cell, wanted), wanted, rtol, atol)
            except Mismatch:
                shown = ["missing" if item is None else item for item in (wanted, cell)]
                mismatch = Mismatch(_should_be(*shown).replace("'missing'", "missing"))
                column = [f"column {ours.name!r}"] * tables.is_frame(got)
                mismatch.places, mismatch.index = [f"row {row!r}", *column], number
                raise mismatch from None


def _compare_numbers(
    got: Array, expected: Array, rtol: float, atol: float | None, nan: bool
) -> None:
    if (equal := _agree(got, expected, rtol, atol, nan)).all():
        return
    if (
        got.ndim == 2
        and got.shape == got.T.shape
        and _agree(got.T, expected, rtol, atol, nan).all()
    ):
        raise Mismatch("is transposed.")
    raise _differing(~equal, got, without_rounding(expected, atol))


def _agree(got: Array, expected: Array, rtol: float, atol: float | None, nan: bool) -> Array:
    equal: Array = got == expected
    kinds = got.dtype.kind + expected.dtype.kind
    if equal.all() or not (kinds[1] in "fc" or kinds in ("fi", "fu")):
        return equal
    # An author may write 2 for 2.0. Two whole numbers must still be equal, however large they are.
    finite = np.isfinite(expected) if kinds[1] in "fc" else got != np.rint(got)
    allowed = _absolute(expected, atol, rtol)
    if least := _ROUNDING.get(expected.dtype):
        rtol, allowed = max(rtol, least[0]), np.maximum(allowed, least[1] * _largest(expected))
    with np.errstate(all="ignore"):
        equal |= finite & (abs(got - expected) <= allowed + rtol * abs(expected))
    return equal | (np.isnan(got) & np.isnan(expected)) if nan else equal


def _differing(differs: Array, got: Array, expected: Array) -> Mismatch:
    mismatch = first_of(differs)
    first = _should_be(expected.item(mismatch.index), got.item(mismatch.index))
    mismatch.predicate = first + mismatch.predicate
    return mismatch
