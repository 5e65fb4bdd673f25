"""SciPy's sparse matrices, as arguments. As an answer, one is made dense."""

import importlib
from typing import Any

_CLASSES = [f"{layout}_{kind}" for layout in ("csr", "csc", "coo") for kind in ("matrix", "array")]
_LONGEST = 10**7  # side. Each row takes memory, even if it is empty


def is_sparse(value: Any) -> bool:
    return type(value).__module__.startswith("scipy.sparse") and type(value).__name__ in _CLASSES


def apart(matrix: Any) -> list[Any]:
    entries = matrix.tocoo()
    return [type(matrix).__name__, matrix.shape, entries.data, entries.row, entries.col]


def together(parts: Any) -> Any:
    name, shape, data, rows, columns = parts
    if name not in _CLASSES or max(shape) > _LONGEST:
        raise ValueError("not a sparse matrix")
    try:
        return getattr(importlib.import_module("scipy.sparse"), name)(
            (data, (rows, columns)), shape
        )
    except ImportError:
        raise ValueError("a sparse matrix, though SciPy is not allowed") from None
