"""The numbers that Matplotlib's `hist` gives."""

from collections.abc import ValuesView
from typing import Any

import numpy as np


def heights_and_edges(
    x: Any,
    bins: Any = None,
    range: Any = None,
    density: bool = False,
    weights: Any = None,
    cumulative: int = False,
    *_: Any,
    stacked: bool = False,
    **__: Any,
) -> tuple[Any, Any]:
    """The heights have a row for each data set."""
    sets = _data_sets(x)
    all_weights = [None] * len(sets) if weights is None else _data_sets(weights)
    every = np.concatenate(sets)
    edges = np.histogram_bin_edges(every[~np.isnan(every)], 10 if bins is None else bins, range)
    pairs = zip(sets, all_weights, strict=True)
    tops = np.array([np.histogram(s, edges, weights=w)[0] for s, w in pairs], float)
    if stacked:
        tops = tops.cumsum(axis=0)
    if density:
        tops /= tops[-1].sum() if stacked else tops.sum(axis=1, keepdims=True)
    if cumulative:
        order = -1 if cumulative < 0 else 1
        tops = tops[:, ::order].cumsum(axis=1)[:, ::order]
    elif density:
        tops /= np.diff(edges)
    return tops, edges.astype(float)


def _data_sets(data: Any) -> list[Any]:
    """The columns of a table, the items of a list of lists, or else just the one."""
    if isinstance(data, list | tuple) and data and np.ndim(data[0]):
        return [_numbers(each).ravel() for each in data]
    array = _numbers(list(data) if isinstance(data, ValuesView) else data)
    return list(array.T) if array.ndim == 2 else [array.ravel()]


def _numbers(data: Any) -> Any:
    array = np.asarray(data)  # its type has a say in where the bins are
    return array if array.dtype.kind in "iuf" else array.astype(float)
