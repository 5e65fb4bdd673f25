"""What the grader and the driver say to each other, shaped to keep the interpreted side short.

A request holds each call's arrays as raw doubles. Where its arguments are more than those arrays,
it also holds an expression that builds them, in which the arrays are the cell `a`. An answer is
doubles throughout: see driver/mlgrader_packed.m.
"""

import math
import struct
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

from grader.languages.octave.syntax import Array, expression
from grader.values import wire

READY = b"is ready"  # as long as one double
_CACHED_BYTES = 2**20
_DEEPEST = 16
_DIMENSIONS = 32


class Trouble(Struct, array_like=True):
    identifier: str
    message: str
    stack: str  # "LINE FILE" on each line, innermost first


class Request(Struct, array_like=True):
    """Of a substitute by its name, or of a callback by its number."""

    function: str
    arguments: list[Any]


class CalledBack(Struct):
    """What a function of the code's has given a substitute."""

    value: Any


class _Tag(IntEnum):
    REAL = 0
    LOGICAL = 1
    COMPLEX = 2
    CHAR = 3
    CELL = 4
    STRUCT = 5
    OTHER = 6
    WORDS = 7  # a cell of char rows: their lengths, and then all their letters


class _Arguments(NamedTuple):
    code: bytes  # empty where the arrays are the arguments, since `eval` is slow
    sizes: list[int]  # of each array, how many dimensions and how many entries it has
    doubles: bytes  # of each array, its shape and then its entries


def request(name: str, outputs: int, calls: Sequence[bytes]) -> bytes:
    encoded = [_cached(call) if len(call) < _CACHED_BYTES else _of_call(call) for call in calls]
    return _request(name, outputs, encoded)


def step(name: str, outputs: int, arguments: list[Any]) -> bytes:
    """A request for one call, whose arguments may hold Code."""
    return _request(name, outputs, [_encoded(arguments)])


def _request(name: str, outputs: int, calls: list[_Arguments]) -> bytes:
    of_calls = [size for call in calls for size in (len(call.code), len(call.sizes) // 2)]
    of_arrays = [size for call in calls for size in call.sizes]
    # mlgrader_request.m reads these in the same order.
    sizes = [len(name), outputs, len(calls), len(of_arrays) // 2, *of_calls, *of_arrays]
    parts = [name.encode(), *(call.code for call in calls), *(call.doubles for call in calls)]
    return b"".join([struct.pack(f"<{len(sizes)}I", *sizes), *parts])


def _of_call(arguments: bytes) -> _Arguments:
    return _encoded(wire.decode(arguments))


def _encoded(values: list[Any]) -> _Arguments:
    names, sizes, doubles = list[str](), list[int](), list[bytes]()

    def numbers(array: Array) -> str:
        if array.dtype.kind == "c":
            return f"complex({numbers(array.real)},{numbers(array.imag)})"
        names.append(f"a{{{len(names) + 1}}}")
        sizes.extend([array.ndim, array.size])
        doubles.extend(np.asarray(part, "<f8").tobytes("F") for part in (array.shape, array))
        return f"logical({names[-1]})" if array.dtype == bool else names[-1]

    code = expression(tuple(values), numbers)
    is_plain = code == f"{{{', '.join(names)}}}"
    return _Arguments(b"" if is_plain else code.encode(), sizes, b"".join(doubles))


_cached = lru_cache(maxsize=8192)(_of_call)  # a whole class is asked the same calls


def said(answer: bytes) -> tuple[Any, str]:
    """A value, a Trouble, a Request or a CalledBack, and what was printed meanwhile.

    Raises ValueError for anything that the driver would not have sent."""
    reader = _Reader(np.frombuffer(answer, "<f8"))
    printed = reader.text()
    outputs = reader.number()
    value = reader.value() if outputs else None
    if outputs == -1:
        return msgspec.convert(value, Trouble), printed
    if outputs == -2:
        return msgspec.convert(value, Request), printed
    if outputs == -3:
        return CalledBack(value), printed
    return tuple(value) if outputs > 1 and isinstance(value, list) else value, printed


class _Reader:
    """Whatever it builds is paid for by numbers that were sent, so a lie about size is cheap."""

    def __init__(self, numbers: Array) -> None:
        self._numbers, self._at = numbers, 0

    def take(self, count: int) -> Array:
        start, self._at = self._at, self._at + count
        if self._at > len(self._numbers):
            raise ValueError("the answer is cut short")
        return self._numbers[start : self._at]

    def number(self) -> float:
        if self._at == len(self._numbers):
            raise ValueError("the answer is cut short")
        self._at += 1
        return float(self._numbers.item(self._at - 1))

    def count(self, most: int = 2**63) -> int:
        number = self.number()
        if not 0 <= number <= most:
            raise ValueError("not a count")
        return int(number)

    def text(self) -> str:
        return _bytes(self.take(self.count())).decode(errors="replace")

    def words(self, count: int) -> list[str]:
        ends = [0, *accumulate(self.count() for _ in range(count))]
        letters = _bytes(self.take(ends[-1]))
        return [_row(letters[start:end]) for start, end in pairwise(ends)]

    def values(self, count: int, depth: int) -> list[Any]:
        return [self.value(depth) for _ in range(count)]

    def value(self, depth: int = _DEEPEST) -> Any:
        if not depth:
            raise ValueError("the answer is nested too deeply")
        tag = _Tag(self.count())
        if tag is _Tag.OTHER:
            number = self.count()
            return wire.Opaque(self.text()[:60], (), number)
        if tag is _Tag.STRUCT:
            fields = range(self.count())
            return {self.text(): self.value(depth - 1) for _ in fields}
        shape = [self.count() for _ in range(self.count(_DIMENSIONS))]
        size = math.prod(shape)
        if len(shape) < 2:
            raise ValueError("not a shape")
        if tag in (_Tag.CELL, _Tag.WORDS):
            items = self.words(size) if tag is _Tag.WORDS else self.values(size, depth - 1)
            is_vector = size in (0, max(shape))
            return items if is_vector else [items[row :: shape[0]] for row in range(shape[0])]
        numbers = self.take(size)
        if tag is _Tag.CHAR:
            letters = _bytes(numbers)
            rows = [_row(letters[row :: shape[0]]) for row in range(size and shape[0])]
            return rows if len(rows) > 1 else "".join(rows)
        if tag is _Tag.COMPLEX:
            numbers = numbers.astype(complex)
            numbers.imag = self.take(size)
        if not size:  # an empty matrix may claim any number of rows
            shape = [min(length, 10**6) for length in shape[:2]]
            shape = shape if 0 in shape else [0, 0]
        array = numbers.reshape(shape, order="F")
        return array != 0 if tag is _Tag.LOGICAL else array.copy()


def _row(letters: bytes) -> str:
    """The rows of a char matrix are padded with blanks, even where only one is picked."""
    return letters.decode(errors="replace").rstrip(" ")


def _bytes(codes: Array) -> bytes:
    if not codes.size:
        return b""
    with np.errstate(invalid="ignore"):
        return codes.astype(np.uint8).tobytes()
