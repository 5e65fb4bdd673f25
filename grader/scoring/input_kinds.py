"""Kinds of input, such as "X is not square", and the one that a function's failures share."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from grader.values.arrays import Array, as_numbers

_BY_CHANCE = 1e-4  # at most, that failures which strike anywhere would all be of the kind
_LEAST_OTHERS = 3


def shared(calls: Sequence[tuple[Mapping[str, Any], bool]]) -> str:
    """Each call is its arguments by name, and whether it went wrong. Nothing, if in doubt."""
    if not _LEAST_OTHERS <= sum(not is_wrong for _, is_wrong in calls) < len(calls):
        return ""
    kinds = [[*_kinds(arguments)] for arguments, _ in calls]
    wrong = [each for each, (_, is_wrong) in zip(kinds, calls, strict=True) if is_wrong]
    counts = Counter(kind for each in kinds for kind in each)
    common = (kind for kind in wrong[0] if all(kind in each for each in wrong))
    if not (kind := min(common, key=counts.__getitem__, default="")):
        return ""
    chance = math.comb(counts[kind], len(wrong)) / math.comb(len(calls), len(wrong))
    # If most inputs of the kind come out right, the cause is something else about these.
    return kind if chance <= _BY_CHANCE and len(wrong) >= 0.6 * counts[kind] else ""


def sizes(arguments: Mapping[str, Any]) -> dict[str, int]:
    """By their names, such as "the number of rows of X"."""
    found: dict[str, int] = {}
    for name, value in arguments.items():
        shape = getattr(as_numbers(value), "shape", ())
        nouns = {1: ["entries"], 2: ["rows", "columns"]}.get(len(shape), [])
        found |= {
            f"the number of {noun} of {name}": n for noun, n in zip(nouns, shape, strict=False) if n
        }
    return found


def _kinds(arguments: Mapping[str, Any]) -> Iterator[str]:
    """The plainest first."""
    for name, value in arguments.items():
        if isinstance(value, bool):
            yield f"{name} is {str(value).lower()}"
        elif isinstance(value, str):
            yield f'{name} is "{value[:40]}"'
        elif (array := as_numbers(value)) is not None and array.dtype.kind != "c":
            facts = _of_an_array(array.astype(float)) if array.ndim else _of_a_number(array.item())
            yield from (f"{name} {fact}" for fact, holds in facts.items() if holds)


def _of_a_number(number: float) -> dict[str, bool]:
    facts = {"is negative": number < 0, "is not a whole number": number % 1 != 0}
    for special in (0, 1, 2):
        facts |= {f"is {special}": number == special, f"is not {special}": number != special}
    return facts | {"is tiny": 0 < abs(number) < 1e-4}


def _of_an_array(array: Array) -> dict[str, bool]:
    if not array.size:
        return {"is empty": True}
    different, is_matrix = len(np.unique(array)), array.ndim == 2
    facts = {"is a matrix": is_matrix, "is a vector": array.ndim == 1}
    facts |= {"has a single entry": array.size == 1}
    if is_matrix:
        rows, columns = array.shape
        facts |= {"is not square": rows != columns, "is square": rows == columns}
        facts |= {"has a single row": rows == 1, "has a single column": columns == 1}
        facts |= {"has more rows than columns": rows > columns}
        facts |= {"has more columns than rows": rows < columns}
        facts |= {"has more than two rows": rows > 2, "has more than two columns": columns > 2}
    elif array.ndim == 1:
        facts |= {"has more than two entries": array.size > 2}
        facts |= {"is not in ascending order": bool((np.diff(array) < 0).any())}
    return facts | {
        "holds a zero": not array.all(),
        "has a row of zeros": is_matrix and not array.any(axis=1).all(),
        "has a column of zeros": is_matrix and not array.any(axis=0).all(),
        "holds a negative number": bool((array < 0).any()),
        "holds a NaN": bool(np.isnan(array).any()),
        "holds the same value throughout": different == 1,
        "holds some value twice": different < array.size,
        "holds a tiny number": bool(((array != 0) & (abs(array) < 1e-4)).any()),
        "is large": max(array.shape) >= 100,
    }
