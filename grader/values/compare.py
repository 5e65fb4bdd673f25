"""Judging by value: first the type, then the shape, then the numbers. Nothing is broadcast."""

import math
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from grader.values.wire import Opaque

Array = NDArray[Any]
_FEW = 6  # so few entries that a difference is seen at a glance
_UNRETURNED = " Is the result returned, and not only printed?"


class Mismatch(AssertionError):
    """Why a value is not the one expected, in words for the student."""

    def __init__(self, reason: str, shown: tuple[Any, Any] | None = None) -> None:
        self.reason = reason
        self.shown = shown  # (expected, got)

    def __str__(self) -> str:
        pair = "\nexpected  {!r}\ngot       {!r}".format(*self.shown) if self.shown else ""
        return self.reason + pair


def expect(got: Any, expected: Any, *, rtol: float = 1e-7, atol: float = 0, why: str = "") -> None:
    """Fail the check unless `got` equals `expected` by value.

    Integers, booleans and strings must be equal. Give `atol` where an answer can cancel to zero.
    """
    __tracebackhide__ = True
    try:
        got = conform(got, expected)
        _compare(got, expected, rtol, atol)
    except Mismatch as mismatch:
        if isinstance(expected, float) and abs(expected) <= atol:  # zero, but for rounding
            expected = 0.0
        raise Mismatch(f"{why} {mismatch.reason}".strip(), (expected, got)) from None


def same(got: Any, other: Any, *, rtol: float, atol: float, equal_nan: bool = False) -> bool:
    """Whether two answers agree by value, where `other` may be a wrong answer too."""
    try:
        _compare(conform(got, other), other, rtol, atol, equal_nan)
    except Mismatch:
        return False
    return True


def conform(got: Any, like: Any, *, any_size: bool = False) -> Any:
    """A copy of `got` in the form of `like`. Raises Mismatch where it cannot take that form."""
    if type(like) is float and type(got) is float and math.isfinite(got):
        return got
    if isinstance(like, str):
        return _words(got, 1, "a string")[0]
    if isinstance(like, dict):
        if not isinstance(got, dict) or got.keys() != like.keys():
            raise _instead(got, describe(like))
        return {key: conform(got[key], like[key], any_size=any_size) for key in like}
    if isinstance(like, list) and like and all(isinstance(word, str) for word in like):
        return _words(
            got, None if any_size else len(like), f"a list of {_many(len(like), 'string')}"
        )
    if (model := None if isinstance(like, tuple) else _numbers(like)) is not None:
        return _conform_numbers(got, model, any_size)
    if isinstance(like, tuple | list):
        parts: list[Any] = []
        for part, other in zip(_parts(got, len(like)), like, strict=True):
            try:
                parts.append(conform(part, other, any_size=any_size))
            except Mismatch as mismatch:
                which = f"Value {len(parts) + 1} of the {len(like)}"
                reason = mismatch.reason.replace("The result", which).removesuffix(_UNRETURNED)
                raise Mismatch(reason) from None
        return tuple(parts)
    if type(got) is not type(like) or got != like:
        raise _instead(got, describe(like))
    return got


def describe(value: Any) -> str:
    """What kind of value this is: "a vector of 3", "None"."""
    if value is None:
        return "nothing"
    if isinstance(value, Opaque):
        return f"an object of type {value.type_name}"
    if isinstance(value, tuple):
        return _many(len(value), "value")
    if isinstance(value, str):
        return "a string"
    if isinstance(value, dict):
        return f"a dict with the keys {[str(key)[:30] for key in value][:10]}"
    if (array := _numbers(value)) is None:
        size = f" of {_many(len(value), 'item')}" if isinstance(value, list) else ""
        return f"a {type(value).__name__}{size}"
    if array.ndim == 0:
        return "true or false" if array.dtype == bool else "a single number"
    if array.ndim == 1:
        return f"a vector of {_many(array.size, 'number')}"
    return f"a {' x '.join(map(str, array.shape))} {'matrix' if array.ndim == 2 else 'array'}"


def _many(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _instead(got: Any, wanted: str) -> Mismatch:
    advice = _UNRETURNED if got is None else ""
    return Mismatch(f"The result should be {wanted}, and is {describe(got)}.{advice}")


def _numbers(value: Any) -> Array | None:
    """The value as a numeric array, or None if it is something else."""
    if isinstance(value, list | tuple):
        if any(isinstance(item, str | bytes) for item in value):
            return None
        if not all(type(item) in (float, int, bool) for item in value):
            return _stacked([_numbers(item) for item in value])
    elif not isinstance(value, np.ndarray | np.generic | float | int):
        return None
    array = np.asarray(value)
    return array if array.dtype.kind in "fiubc" else None


def _stacked(rows: list[Any]) -> Array | None:
    if any(row is None or row.ndim > 8 for row in rows):
        return None
    if len({row.shape for row in rows}) == 1:
        return np.array(rows)
    # A loop often leaves a mix of numbers and one-element arrays.
    return np.array([row.item() for row in rows]) if all(row.size == 1 for row in rows) else None


def _conform_numbers(got: Any, like: Array, any_size: bool) -> Any:
    array = _numbers(got)
    if array is None:
        raise _instead(got, describe(like))
    if array.shape != like.shape:
        array = _reshaped(array, like, any_size)
    if array.dtype.kind == "c" and like.dtype.kind != "c":
        if array.imag.any():
            raise Mismatch("The result has an imaginary part.")
        array = array.real
    finite = array.dtype.kind != "f" or np.isfinite(array).all()
    if not finite and np.isfinite(like).all():
        raise Mismatch(f"The result holds {'NaN' if np.isnan(array).any() else 'an infinity'}.")
    # Take the reference's number type where that loses nothing, so that labels can be indices.
    dtype = like.dtype if finite or like.dtype.kind == "c" else array.dtype
    cast = array.astype(dtype)
    if dtype.kind in "iub" and dtype != array.dtype and (cast != array).any():
        cast = array.astype(float)
    return cast.item() if like.ndim == 0 else cast


def _reshaped(array: Array, like: Array, any_size: bool) -> Array:
    if like.ndim == 0 and array.size == 1:
        return array.reshape(())
    is_vector = array.size == 0 or sum(n > 1 for n in array.shape) <= 1
    if like.ndim == 1 and is_vector and (any_size or array.size == like.size):
        return array.ravel()
    if any_size and array.ndim == like.ndim and array.size:
        return array
    mismatch = _instead(array, describe(like))
    if like.ndim == 2 and array.shape == like.shape[::-1]:
        mismatch.reason += " It is transposed."
    raise mismatch


def _words(got: Any, count: int | None, wanted: str) -> list[str]:
    words = list(got) if isinstance(got, list | tuple) else [got]
    if len(words) == 1 and isinstance(words[0], list):  # a row
        words = words[0]
    words = [w[0] if isinstance(w, list) and len(w) == 1 else w for w in words]  # a column
    if count not in (None, len(words)) or not all(isinstance(word, str) for word in words):
        raise _instead(got, wanted)
    return words


def _parts(got: Any, count: int) -> list[Any]:
    if isinstance(got, np.ndarray) and got.ndim:
        got = got.ravel() if got.size == count else got
        if len(got) == count:
            return list(got)
    elif isinstance(got, list | tuple) and len(got) == count:
        return list(got)
    raise _instead(got, _many(count, "value"))


def _compare(got: Any, expected: Any, rtol: float, atol: float, equal_nan: bool = False) -> None:
    """Compare two values of one form."""
    if isinstance(got, dict):
        for key in got:
            _compare(got[key], expected[key], rtol, atol, equal_nan)
    elif isinstance(got, tuple):
        for part, other in zip(got, expected, strict=True):
            _compare(part, other, rtol, atol, equal_nan)
    elif type(got) is float and isinstance(expected, float) and math.isfinite(expected):
        if not abs(got - expected) <= atol + rtol * abs(expected):
            raise Mismatch("")
    elif isinstance(got, np.ndarray | float | int | complex):
        _compare_numbers(np.asarray(got), np.asarray(_numbers(expected)), rtol, atol, equal_nan)
    elif isinstance(got, list) and len(got) > _FEW and got != expected:
        words, others = np.array(got, object), np.array(expected, object)
        _count_differences(words == others, words, others, ".60")
    elif got != expected:
        raise Mismatch("")


def _compare_numbers(got: Array, expected: Array, rtol: float, atol: float, nan: bool) -> None:
    equal = got == expected
    if equal.all():
        return
    if expected.dtype.kind in "fc":
        with np.errstate(all="ignore"):
            near = abs(got - expected) <= atol + rtol * abs(expected)
        equal |= near & np.isfinite(expected)
        if nan:
            equal |= np.isnan(got) & np.isnan(expected)
        if equal.all():
            return
    if got.ndim == 2 and got.shape == got.T.shape and np.allclose(got.T, expected, rtol, atol):
        raise Mismatch("The result is transposed.")
    if got.size <= _FEW:
        raise Mismatch("")
    _count_differences(equal, got, expected, ".9g")


def _count_differences(equal: Array, got: Array, expected: Array, form: str) -> NoReturn:
    first = np.flatnonzero(~equal)[0]
    raise Mismatch(
        f"{(~equal).sum()} of {got.size} entries differ. The first of them should be "
        f"{expected.item(first):{form}}, and is {got.item(first):{form}}."
    )
