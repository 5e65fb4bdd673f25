"""Whether a value is small enough to show."""

import math
from typing import Any

import numpy as np

from grader.values import sparse, tables, tensors, wire


def is_small(value: Any, room: float) -> bool:
    """Whether it is plain data with at most `room` items. It may be a student's, of any shape."""
    waiting = [value]
    while waiting and room >= 0:
        item = waiting.pop()
        if issubclass(type(item), wire.Proxy):
            return False
        if sparse.is_sparse(item):
            room -= math.prod(item.shape)
        elif isinstance(item, np.ndarray) or tensors.is_tensor(item) or tables.is_table(item):
            # An empty one may still have any number of rows.
            room -= math.prod(max(length, 1) for length in item.shape)
            if room >= 0 and (
                tables.is_table(item) or (isinstance(item, np.ndarray) and item.dtype.kind in "UO")
            ):
                waiting += [cell for cell in np.ravel(item) if isinstance(cell, str | list | dict)]
        elif isinstance(item, list | tuple | dict | set | frozenset):
            room -= len(item)
            waiting += [*item, *item.values()] if isinstance(item, dict) else item
        elif isinstance(item, str | bytes):
            room -= len(item) // 25
        elif not wire.is_data(item):
            return False
    return room >= 0
