"""pandas' DataFrames and Series as plain data, with their labels and dtypes.

pandas is imported only when one arrives, and is no dependency of ours.
"""

import importlib
import re
import sys
from typing import Any

import numpy as np

# The text of a dtype comes from the student, and "U999999999" would take gigabytes.
_BY_ITEMS = re.compile(r"object|str|string|boolean|U?Int\d\d?|Float\d\d|period\[[\w-]+\]")
_TIMES = re.compile(r"(datetime|timedelta)64\[\w+\]")


def pandas() -> Any:
    try:
        return importlib.import_module("pandas")
    except ImportError:
        raise ValueError("a table, though pandas is not installed") from None


def is_table(value: Any) -> bool:
    return "pandas" in sys.modules and (is_frame(value) or _is(value, "Series"))


def is_frame(value: Any) -> bool:
    return "pandas" in sys.modules and _is(value, "DataFrame")


def columns(table: Any) -> list[Any]:
    """A Series is its own one column."""
    return [column for _, column in table.items()] if is_frame(table) else [table]


def items(column: Any) -> list[Any]:
    """With None for every kind of missing value."""
    pairs = zip(column.tolist(), column.isna().tolist(), strict=True)
    return [None if is_missing else item for item, is_missing in pairs]


def has_labels(table: Any) -> bool:
    """Whether its rows have any but their positions."""
    return not table.index.equals(pandas().RangeIndex(len(table)))


def apart(table: Any) -> list[Any]:
    heading = _labels_apart(table.columns) if is_frame(table) else table.name
    content = [_column_apart(column) for column in columns(table)]
    return [is_frame(table), heading, _labels_apart(table.index), content]


def together(parts: Any) -> Any:
    pd = pandas()
    try:
        is_whole, heading, rows, content = parts
        index, made = _labels(rows), list(map(_column, content))
        if not is_whole:
            return made[0].set_axis(index).rename(heading)
        frame = pd.DataFrame(dict(enumerate(made)), index=pd.RangeIndex(len(index)))
        return frame.set_axis(index).set_axis(_labels(heading), axis=1)
    except Exception as error:  # pandas raises many kinds, and the parts may be anything
        raise ValueError(f"not a table: {error}") from None


def _is(value: Any, name: str) -> bool:
    return issubclass(type(value), getattr(sys.modules.get("pandas"), name, ()))


def _labels_apart(index: Any) -> list[Any]:
    levels = [_column_apart(index.get_level_values(n).to_series()) for n in range(index.nlevels)]
    return [list(index.names), levels]


def _labels(parts: Any) -> Any:
    pd, (names, levels) = pandas(), parts
    made = list(map(_column, levels))
    if len(made) > 1:
        return pd.MultiIndex.from_arrays(made, names=names)
    if made[0].dtype == np.int64 and np.array_equal(made[0], np.arange(len(made[0]))):
        return pd.RangeIndex(len(made[0]), name=names[0])
    return pd.Index(made[0], name=names[0], tupleize_cols=False)


def _column_apart(column: Any) -> list[Any]:
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "fiubc":
        return ["numbers", column.to_numpy()]
    if zone := getattr(dtype, "tz", None):
        return ["zoned", _column_apart(column.dt.tz_convert(None)), str(zone)]
    if _TIMES.fullmatch(dtype.name):
        return ["times", column.to_numpy().view(np.int64), dtype.name]
    if dtype.name == "category":
        codes = column.cat.codes.to_numpy()
        return ["categories", codes, _labels_apart(dtype.categories), bool(dtype.ordered)]
    if dtype.name == "interval":
        ends = [pandas().Series(end) for end in (column.array.left, column.array.right)]
        return ["intervals", *map(_column_apart, ends), dtype.closed]
    if dtype.name.startswith("period"):
        return ["items", [item and str(item) for item in items(column)], dtype.name]
    if dtype.name == "object":  # NaN and None both stay what they are
        return ["items", [None if i is pandas().NA else i for i in column.tolist()], "object"]
    return ["items", items(column), dtype.name if _BY_ITEMS.fullmatch(dtype.name) else "object"]


def _column(parts: Any) -> Any:
    pd = pandas()
    match parts:
        case ["numbers", np.ndarray() as array]:
            return pd.Series(array)
        case ["zoned", times, str(zone)]:
            return _column(times).dt.tz_localize("UTC").dt.tz_convert(zone)
        case ["times", np.ndarray() as array, str(dtype)] if _TIMES.fullmatch(dtype):
            return pd.Series(array.view(dtype))
        case ["categories", codes, categories, bool(ordered)]:
            return pd.Series(pd.Categorical.from_codes(codes, _labels(categories), ordered))
        case ["intervals", left, right, str(closed)]:
            return pd.Series(pd.IntervalIndex.from_arrays(_column(left), _column(right), closed))
        case ["items", list(found), str(dtype)] if _BY_ITEMS.fullmatch(dtype):
            return pd.Series(found, dtype=dtype)
    raise ValueError("not a column")
