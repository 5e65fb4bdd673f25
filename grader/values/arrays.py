"""Values as arrays of numbers, whatever holds them."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.values import sparse, tables, tensors, wire

Array = NDArray[Any]
_DENSE_ENTRIES = 2**24


def as_numbers(value: Any) -> Array | None:
    """The value as a numeric array, or None if it is something else."""
    if type(value) is np.ndarray:
        return value if value.dtype.kind in "fiubc" else None
    if isinstance(value, list | tuple):
        if any(isinstance(item, str | bytes) for item in value):
            return None
        if not all(type(item) in (float, int, bool) for item in value):
            return _stacked([as_numbers(item) for item in value])
    elif tensors.is_tensor(value):
        return tensors.numbers(value)
    elif sparse.is_sparse(value) and math.prod(value.shape) <= _DENSE_ENTRIES:
        value = value.toarray()
    elif tables.is_table(value):
        value = value.to_numpy()
    elif not isinstance(value, np.ndarray | np.generic | float | int | complex):
        return None
    array = np.asarray(value)
    if array.dtype == object and all(type(item) in (float, int, bool) for item in array.flat):
        array = np.reshape([wire.rounded(item) for item in array.flat], array.shape)
    return array if array.dtype.kind in "fiubc" else None


def _stacked(rows: list[Any]) -> Array | None:
    if any(row is None or row.ndim > 8 for row in rows):
        return None
    if len({row.shape for row in rows}) == 1:
        return np.array(rows)
    # A loop often leaves a mix of numbers and one-element arrays.
    return np.array([row.item() for row in rows]) if all(row.size == 1 for row in rows) else None


def sole_value(value: Any) -> Any:
    """The number that fills an array, so that arrays of it compare equal whatever their size."""
    if isinstance(value, tuple):
        return tuple(map(sole_value, value))
    array = as_numbers(value)
    if array is not None and array.size and np.unique(array).size == 1:
        return array.item(0) + 0.0  # and the same for 0, -0.0 and False
    return value


def flattened(value: Any) -> Array | None:
    """All the real numbers in a value, with those of several outputs one after another."""
    parts = [as_numbers(part) for part in (value if isinstance(value, tuple) else [value])]
    real = [part.ravel() for part in parts if part is not None and part.dtype.kind in "biuf"]
    return np.concatenate(real, dtype=float) if real and len(real) == len(parts) else None
