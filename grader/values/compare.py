"""Judging by value: first the type, then the shape, then the numbers. Nothing is broadcast."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.text import counted
from grader.values.wire import Opaque

Array = NDArray[Any]


class Comparison(NamedTuple):
    """What `expect` was given."""

    got: Any
    expected: Any
    rtol: float
    atol: float

    def accepts(self, other: Any) -> bool:
        return _equal(other, self.expected, self.rtol, self.atol)


class Mismatch(AssertionError):
    """How a value differs from the one expected. Only the check's run knows what to call it."""

    def __init__(self, predicate: str) -> None:
        self.predicate = predicate  # "should be 3, and is 4."
        self.places: list[str] = []  # where in the value, innermost first: "2nd entry"
        self.index = 0  # of the first difference, in the flattened array or the list that holds it
        self.why = ""  # the author's words
        self.comparison: Comparison | None = None

    def sentence(self, value: str = "result") -> str:
        return f"The {' of the '.join([*self.places, value])} {self.predicate}"

    def __str__(self) -> str:
        lines = [f"{self.why} {self.sentence()}".strip()]
        if compared := self.comparison:
            lines += [f"expected  {compared.expected!r}", f"got       {compared.got!r}"]
        return "\n".join(lines)


def expect(got: Any, expected: Any, *, rtol: float = 1e-7, atol: float = 0, why: str = "") -> None:
    """Fail the check unless `got` equals `expected` by value.

    Integers, booleans and strings must be equal. Give `atol` where an answer can cancel to zero.
    """
    __tracebackhide__ = True
    try:
        _compare(conform(got, expected), expected, rtol, atol)
    except Mismatch as mismatch:
        mismatch.why, mismatch.comparison = why, Comparison(got, expected, rtol, atol)
        raise mismatch.with_traceback(None) from None  # so that a debugger stops in the check


def same(got: Any, other: Any) -> bool:
    """Whether two answers, right or wrong, are the same but for their form and for rounding."""
    return _equal(got, other, rtol=1e-5, atol=1e-9, equal_nan=True)


def conform(
    got: Any, like: Any, *, any_size: bool = False, misfit: Callable[[Mismatch], Any] | None = None
) -> Any:
    """A copy of `got` in the form of `like`. Raises Mismatch where it cannot take that form.

    With `misfit`, a part of a tuple or a dict that cannot is replaced by what that gives.
    """
    if type(like) is float and type(got) is float and math.isfinite(got):
        return got
    if isinstance(like, str):
        return _words(got, 1, "a string")[0]
    if isinstance(like, list) and like and all(isinstance(word, str) for word in like):
        return _words(got, None if any_size else len(like), describe(like))
    if (model := None if isinstance(like, tuple) else _numbers(like)) is not None:
        return _conform_numbers(got, model, any_size)
    if not isinstance(like, tuple | list | dict):
        if type(got) is not type(like) or got != like:
            raise _instead(got, describe(like))
        return got
    parts = []
    for key, part in _parts(got, like):
        try:
            with _inside(like, key):
                parts.append(conform(part, like[key], any_size=any_size))
        except Mismatch as mismatch:
            if misfit is None or isinstance(like, list):
                raise
            parts.append(misfit(mismatch))
    if isinstance(like, dict):
        return dict(zip(like, parts, strict=True))
    return parts if isinstance(like, list) else tuple(parts)


def place(container: Any, key: Any) -> str:
    """A part of a value, in words that hold whether indices start at 0 or at 1."""
    if isinstance(container, dict):
        return f"value for {key!r}"
    return f"{_ordinal(key)} {'value' if isinstance(container, tuple) else 'entry'}"


def without_rounding(expected: Any, atol: float) -> Any:
    """For showing: 0 in place of the 1e-16 that is left where an answer cancels."""
    if isinstance(expected, tuple):
        return tuple(without_rounding(part, atol) for part in expected)
    if isinstance(expected, np.ndarray) and expected.dtype.kind == "f":
        return np.where(abs(expected) <= atol, 0.0, expected)
    return 0.0 if isinstance(expected, float) and abs(expected) <= atol else expected


def sole_value(value: Any) -> Any:
    """The number that fills an array, so that arrays of it compare equal whatever their size."""
    if isinstance(value, tuple):
        return tuple(map(sole_value, value))
    array = _numbers(value)
    if array is not None and array.size and np.unique(array).size == 1:
        return array.item(0) + 0.0  # and the same for 0, -0.0 and False
    return value


def describe(value: Any) -> str:
    """What kind of value this is: "a vector of 3", "None"."""
    if value is None:
        return "nothing"
    if isinstance(value, Opaque):
        return f"an object of type {value.type_name}"
    if isinstance(value, tuple):
        return counted(len(value), "value")
    if isinstance(value, str):
        return "a string"
    if isinstance(value, dict):
        return f"a dict with the keys {[str(key)[:30] for key in value][:10]}"
    if (array := _numbers(value)) is None:
        if not isinstance(value, list):
            return f"a {type(value).__name__}"
        noun = "string" if all(isinstance(item, str) for item in value) else "item"
        return f"a list of {counted(len(value), noun)}"
    if array.ndim == 0:
        return "true or false" if array.dtype == bool else "a single number"
    if array.ndim == 1:
        return f"a vector of {counted(array.size, 'number')}"
    return f"a {' x '.join(map(str, array.shape))} {'matrix' if array.ndim == 2 else 'array'}"


def _ordinal(index: int) -> str:
    number = index + 1
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10 * (number % 100 // 10 != 1), "th")
    return f"{number}{ending}"


def _instead(got: Any, wanted: str) -> Mismatch:
    return Mismatch(f"should be {wanted}, and is {describe(got)}.")


def _should_be(expected: Any, got: Any) -> str:
    for digits in (6, 10, 17):  # as many as it takes to see the difference
        first, second = (
            f"{value:.{digits}g}" if isinstance(value, float | complex) else f"{value!r:.60}"
            for value in (expected, got)
        )
        if first != second:
            break
    return f"should be {first}, and is {second}."


@contextmanager
def _inside(container: Any, key: Any) -> Iterator[None]:
    try:
        yield
    except Mismatch as mismatch:
        mismatch.places.append(place(container, key))
        if isinstance(container, list):
            mismatch.index = key
        raise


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
            raise Mismatch("has an imaginary part.")
        array = array.real
    finite = array.dtype.kind != "f" or np.isfinite(array).all()
    if not finite and np.isfinite(like).all():
        mismatch = _first_of(~np.isfinite(array))
        which = "NaN" if np.isnan(array.item(mismatch.index)) else "infinite"
        mismatch.predicate = f"is {which}.{mismatch.predicate}"
        raise mismatch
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
        mismatch.predicate += " It is transposed."
    raise mismatch


def _words(got: Any, count: int | None, wanted: str) -> list[str]:
    words = list(got) if isinstance(got, list | tuple) else [got]
    if len(words) == 1 and isinstance(words[0], list):  # a row
        words = words[0]
    words = [w[0] if isinstance(w, list) and len(w) == 1 else w for w in words]  # a column
    if count not in (None, len(words)) or not all(isinstance(word, str) for word in words):
        raise _instead(got, wanted)
    return words


def _parts(got: Any, like: Any) -> Iterator[tuple[Any, Any]]:
    """Each key or position of `like`, with the part of `got` that belongs there."""
    if isinstance(like, dict):
        if isinstance(got, dict) and got.keys() == like.keys():
            return ((key, got[key]) for key in like)
    elif isinstance(got, np.ndarray) and got.ndim:
        if len(flat := got.ravel() if got.size == len(like) else got) == len(like):
            return enumerate(flat)
    elif isinstance(got, list | tuple) and len(got) == len(like):
        return enumerate(got)
    raise _instead(got, describe(like))


def _equal(got: Any, other: Any, rtol: float, atol: float, equal_nan: bool = False) -> bool:
    try:
        _compare(conform(got, other), other, rtol, atol, equal_nan)
    except Mismatch:
        return False
    return True


def _compare(got: Any, expected: Any, rtol: float, atol: float, equal_nan: bool = False) -> None:
    """Compare two values of one form."""
    if type(got) is float and isinstance(expected, float) and math.isfinite(expected):
        if not abs(got - expected) <= atol + rtol * abs(expected):
            raise Mismatch(_should_be(without_rounding(expected, atol), got))
    elif isinstance(got, np.ndarray | float | int | complex):
        _compare_numbers(np.asarray(got), np.asarray(_numbers(expected)), rtol, atol, equal_nan)
    elif isinstance(got, list) and all(isinstance(word, str) for word in got):
        if got != expected:
            words, others = np.array(got, object), np.array(expected, object)
            raise _differing(words != others, words, others)
    elif isinstance(got, dict | tuple | list):
        for key, part in _parts(got, expected):
            with _inside(expected, key):
                _compare(part, expected[key], rtol, atol, equal_nan)
    elif got != expected:
        raise Mismatch(_should_be(expected, got))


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
        raise Mismatch("is transposed.")
    raise _differing(~equal, got, without_rounding(expected, atol))


def _differing(differs: Array, got: Array, expected: Array) -> Mismatch:
    mismatch = _first_of(differs)
    first = _should_be(expected.item(mismatch.index), got.item(mismatch.index))
    mismatch.predicate = first + mismatch.predicate
    return mismatch


def _first_of(wrong: Array) -> Mismatch:
    """At the first wrong entry. Its predicate only counts the others."""
    count = int(np.count_nonzero(wrong))
    share = "Every entry is" if wrong.all() else f"In all, {count} of the {wrong.size} entries are"
    mismatch = Mismatch(f" {share} wrong." * (count > 1))
    mismatch.index = int(np.flatnonzero(wrong)[0])
    if wrong.size > 1:
        position = np.unravel_index(mismatch.index, wrong.shape)
        nouns = ["entry"] if wrong.ndim == 1 else [*["block"] * (wrong.ndim - 2), "row", "entry"]
        places = [f"{_ordinal(int(n))} {noun}" for n, noun in zip(position, nouns, strict=True)]
        mismatch.places = places[::-1]
    return mismatch
