"""How one value differs from another, in words."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from grader.text import counted
from grader.values import tables, tensors
from grader.values.arrays import Array, as_numbers
from grader.values.wire import Link, Opaque, Proxy


class Comparison(NamedTuple):
    """What `expect` was given."""

    got: Any
    expected: Any
    rtol: float
    atol: float | None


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


def place(container: Any, key: Any) -> str:
    """A part of a value, in words that hold whether indices start at 0 or at 1."""
    if isinstance(container, dict):
        return f"value for {key!r}"
    return f"{_ordinal(key)} {'value' if isinstance(container, tuple) else 'entry'}"


def describe(value: Any) -> str:
    """What kind of value this is: "a vector of 3", "None"."""
    if value is None:
        return "nothing"
    if issubclass(type(value), Link | Proxy):
        return "an object"
    if isinstance(value, Opaque):
        return f"an object of type {value.type_name}"
    if tables.is_frame(value):
        return f"a table of {counted(len(value), 'row')} and {counted(value.shape[1], 'column')}"
    if tables.is_table(value):
        return f"a Series of {counted(len(value), 'value')}"
    if tensors.is_tensor(value):
        return f"a tensor of shape {tuple(value.shape)}"
    if isinstance(value, set | frozenset):
        return f"a set of {counted(len(value), 'item')}"
    if isinstance(value, np.ndarray) and value.dtype.kind in "UO":
        value = value.tolist()
    if isinstance(value, tuple):
        return counted(len(value), "value")
    if isinstance(value, str):
        return "a string"
    if isinstance(value, dict):
        return f"a dict with the keys {some(list(value))}"
    if (array := as_numbers(value)) is None:
        if not isinstance(value, list):
            return f"a {type(value).__name__}"
        noun = "string" if all(isinstance(item, str) for item in value) else "item"
        return f"a list of {counted(len(value), noun)}"
    if array.ndim == 0:
        return "true or false" if array.dtype == bool else "a single number"
    if array.ndim == 1:
        return f"a vector of {counted(array.size, 'number')}"
    return f"a {' x '.join(map(str, array.shape))} {'matrix' if array.ndim == 2 else 'array'}"


def some(labels: list[Any]) -> str:
    texts = [f"{label!r:.40}" for label in labels[:10]] + ["..."] * (len(labels) > 10)
    return f"[{', '.join(texts)}]"


def instead(got: Any, wanted: str) -> Mismatch:
    return Mismatch(f"should be {wanted}, and is {describe(got)}.")


@contextmanager
def inside(container: Any, key: Any) -> Iterator[None]:
    try:
        yield
    except Mismatch as mismatch:
        mismatch.places.append(place(container, key))
        if isinstance(container, list):
            mismatch.index = key
        raise


def first_of(wrong: Array) -> Mismatch:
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


def _ordinal(index: int) -> str:
    number = index + 1
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10 * (number % 100 // 10 != 1), "th")
    return f"{number}{ending}"
