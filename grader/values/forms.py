"""Putting an answer into the form of the reference's: its type, then its shape."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from grader.text import counted
from grader.values import sparse, tables, tensors
from grader.values.arrays import Array, as_numbers
from grader.values.mismatch import Mismatch, describe, first_of, inside, instead, some
from grader.values.wire import Link, Opaque

_USUAL = set(map(np.dtype, [float, int, bool, complex]))


def conform(got: Any, like: Any, *, any_size: bool = False) -> Any:
    """A copy of `got` in the form of `like`. Raises Mismatch where it cannot take that form."""
    # The commonest two come first, for speed.
    if type(like) is float and type(got) is float and math.isfinite(got):
        return got
    if type(like) is type(got) is np.ndarray and like.dtype in _USUAL and got.dtype in _USUAL:
        return _conform_numbers(got, like, any_size)
    if type(like) is type(got) is int:
        return got
    if isinstance(like, Link | Opaque):  # what it is shows only in use
        return like
    if sparse.is_sparse(like):
        return type(like)(conform(got, like.toarray(), any_size=any_size))
    is_series = tables.is_table(got) and not tables.is_frame(got)
    if _holds_strings(got) or (is_series and isinstance(like, list | set | frozenset)):
        got = got.tolist()
    if _holds_strings(like):
        return np.array(conform(got, like.tolist(), any_size=any_size), like.dtype.kind)
    if isinstance(like, str):
        return _words(got, 1, "a string")[0]
    if isinstance(like, list) and like and all(isinstance(word, str) for word in like):
        return _words(got, None if any_size else len(like), describe(like))
    if isinstance(like, set | frozenset):
        return _as_set(got, like)
    if tables.is_table(like):
        return _as_table(got, like)
    if tensors.is_tensor(like):
        return _as_tensor(got, like, any_size)
    if (model := None if isinstance(like, tuple) else as_numbers(like)) is not None:
        if isinstance(like, list) and not like:
            return _as_empty(got, any_size)
        numbers = _conform_numbers(got, model, any_size)
        return _nested(numbers.tolist(), like) if isinstance(like, list) else numbers
    if not isinstance(like, tuple | list | dict):
        if type(got) is not type(like):
            raise instead(got, describe(like))
        return got
    if any_size and isinstance(like, list) and isinstance(got, list | tuple):
        like = stretched(like, len(got))
    parts = []
    for key, part in matched_parts(got, like):
        with inside(like, key):
            parts.append(conform(part, like[key], any_size=any_size))
    return type(like)(dict(zip(like, parts, strict=True)) if isinstance(like, dict) else parts)


def matched_parts(got: Any, like: Any) -> Iterator[tuple[Any, Any]]:
    """Each key or position of `like`, with the part of `got` that belongs there."""
    if isinstance(like, dict):
        if isinstance(got, dict) and got.keys() == like.keys():
            return ((key, got[key]) for key in like)
        if isinstance(got, dict) and len(like) > 10:
            raise differing_members(got, like, "key")
    elif has_fields_of(got, like):
        return enumerate(got[got._fields.index(name)] for name in like._fields)
    elif isinstance(got, np.ndarray) and got.ndim:
        if len(flat := got.ravel() if got.size == len(like) else got) == len(like):
            return enumerate(flat)
    elif isinstance(got, list | tuple) and len(got) == len(like):
        return enumerate(got)
    raise instead(got, describe(like))


def has_fields_of(got: Any, like: Any) -> bool:
    """Whether both are named tuples with the same names, in whatever order."""
    theirs, ours = (getattr(type(value), "_fields", ()) for value in (got, like))
    return bool(ours) and sorted(theirs) == sorted(ours) and len(got) == len(ours)


def differing_members(got: Any, like: Any, noun: str) -> Mismatch:
    """Of two sets, or of the keys or labels of two values."""
    ours, theirs = set(like), set(got)
    lacks, extra = sorted(ours - theirs, key=repr), sorted(theirs - ours, key=repr)
    facts = [
        f"{verb} the {noun}{'s' * (len(found) > 1)} {some(found)[1:-1]}"
        for verb, found in [("lacks", lacks), ("should not have", extra)]
        if found
    ]
    if facts:
        return Mismatch(f"{', and '.join(facts)}.")
    if len(got) != len(like):
        return Mismatch(f"should have {counted(len(like), noun)}, and has {len(got)}.")
    return Mismatch(f"has its {noun}s in another order: they should be {some(list(like))}.")


def differing_labels(got: Any, like: Any) -> Mismatch | None:
    """Of two tables."""
    axes = [("column", got.columns, like.columns)] if tables.is_frame(got) else []
    for noun, *labels in [*axes, ("row", got.index, like.index)]:
        theirs, ours = (tables.items(axis.to_flat_index().to_series()) for axis in labels)
        if theirs != ours:
            return differing_members(theirs, ours, noun)
    return None


def _holds_strings(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "UO"


def _as_empty(got: Any, any_size: bool) -> list[Any]:
    items = got.tolist() if isinstance(got, np.ndarray) else got
    if getattr(got, "size", None) == 0:
        return []
    if isinstance(items, list | tuple) and (any_size or not items):
        return list(items)
    raise instead(got, "an empty list")


def stretched(like: list[Any] | tuple[Any, ...], length: int) -> list[Any]:
    """Cut to that length, or filled up with its last item. An empty one stays empty."""
    return [*like, *like[-1:] * length][:length]


def _nested(numbers: Any, like: Any) -> Any:
    """Nested lists of numbers, with a tuple, an array or an int wherever `like` has one."""
    if not isinstance(numbers, list):
        return int(numbers) if type(like) is int and numbers % 1 == 0 else numbers
    if not isinstance(like, list | tuple):
        return conform(numbers, like, any_size=True)
    models = stretched(like, len(numbers)) or numbers
    return type(like)(list(map(_nested, numbers, models)))


def _as_set(got: Any, like: set[Any] | frozenset[Any]) -> Any:
    """A list with no repeats will do."""
    if isinstance(got, np.ndarray) and got.size == max(got.shape, default=1):
        got = got.ravel().tolist()
    if isinstance(got, set | frozenset | list | tuple):
        with suppress(TypeError):  # it holds a list
            if len(members := type(like)(got)) == len(got):
                return members
    raise instead(got, describe(like))


def _as_table(got: Any, like: Any) -> Any:
    """Its labels are part of its value, but the order of its columns is not."""
    if not tables.is_table(got) and not tables.is_frame(like) and not tables.has_labels(like):
        return tables.pandas().Series(conform(got, like.tolist()), name=like.name)
    if not tables.is_table(got) or tables.is_frame(got) != tables.is_frame(like):
        raise instead(got, describe(like))
    if tables.is_frame(got) and got.columns.is_unique and like.columns.is_unique:
        order = {label: number for number, label in enumerate(like.columns)}
        ranks = [order.get(label, len(order)) for label in got.columns]
        return got.iloc[:, np.argsort(ranks, kind="stable")].copy()
    return got.copy()


def _as_tensor(got: Any, like: Any, any_size: bool) -> Any:
    """A tensor keeps its dtype, and a column is not a vector: PyTorch's own functions mind both."""
    model = tensors.numbers(like)
    if not tensors.is_tensor(got):
        array = np.asarray(_conform_numbers(got, model, any_size))
        tensor = tensors.torch().from_numpy(array)
        is_typed = isinstance(got, np.ndarray) or array.dtype.kind != model.dtype.kind
        return tensor if is_typed else tensor.to(like.dtype)
    if like.ndim == 0 and got.numel() == 1:
        got = got if got.ndim == 0 else got.reshape(())
    elif got.shape != like.shape and not any_size:
        raise instead(got, describe(like))
    _conform_numbers(got, model if got.shape == like.shape else np.zeros(got.shape), any_size)
    return tensors.copied(got)


def _conform_numbers(got: Any, like: Array, any_size: bool) -> Any:
    array = as_numbers(got)
    if array is None:
        raise instead(got, describe(like))
    if array.shape != like.shape:
        array = _reshaped(array, like, any_size)
    if array.dtype.kind == "c" and like.dtype.kind != "c":
        if array.imag.any():
            raise Mismatch("has an imaginary part.")
        array = array.real
    finite = array.dtype.kind != "f" or np.isfinite(array).all()
    if not finite and np.isfinite(like).all():
        mismatch = first_of(~np.isfinite(array))
        which = "NaN" if np.isnan(array.item(mismatch.index)) else "infinite"
        mismatch.predicate = f"is {which}.{mismatch.predicate}"
        raise mismatch
    # A particular dtype, such as float32, may be what the check is about.
    if like.dtype not in _USUAL and like.ndim:
        return array.copy()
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
    mismatch = instead(array, describe(like))
    if like.ndim == 2 and array.shape == like.shape[::-1]:
        mismatch.predicate += " It is transposed."
    raise mismatch


def _words(got: Any, count: int | None, wanted: str) -> list[str]:
    words = list(got) if isinstance(got, list | tuple) else [got]
    if len(words) == 1 and isinstance(words[0], list):  # a row
        words = words[0]
    words = [w[0] if isinstance(w, list) and len(w) == 1 else w for w in words]  # a column
    if count not in (None, len(words)) or not all(isinstance(word, str) for word in words):
        raise instead(got, wanted)
    return words
