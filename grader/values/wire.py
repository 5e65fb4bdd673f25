"""Plain data as bytes: MessagePack, with raw buffers for arrays. Decoding runs no code."""

import math
import numbers
import struct
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, KeysView, Mapping, Sequence, ValuesView
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from msgspec import Struct, convert, msgpack

from grader.values import classes, sparse, tables, tensors

_NAMES = "f8 i8 b1 c16 f4 f2 i4 i2 i1 u8 u4 u2 u1 c8".split()  # noqa: SIM905
_DTYPES = [np.dtype(f"<{name}") for name in _NAMES]
_CODES = {dtype: code for code, dtype in enumerate(_DTYPES)}
_WIDEST = {"f": 0, "i": 1, "u": 1, "b": 2, "c": 3}  # for any other size or byte order
_PLAIN = (
    np.ndarray,
    list,
    tuple,
    np.generic,
    Sequence,
    Mapping,
    set,
    frozenset,
    numbers.Number,
    date,
)
_DEEPEST = 16
_LARGEST_BITS = 10_000  # Python will not print much more
_LONGEST = 100_000  # of an iterator, which may never end
_SHAPES = [struct.Struct(f"<{ndim}I") for ndim in range(65)]  # as many axes as NumPy allows
_DATA_SET = 2**20  # entries, from which an array is worth narrowing


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data, such as a function or a model."""

    type_name: str
    classes: tuple[str, ...] = field(default=(), compare=False, repr=False)
    number: int = field(default=0, compare=False, repr=False)  # under which Octave keeps it


@dataclass(frozen=True)
class Raised:
    """Stands for an exception."""

    classes: tuple[str, ...]
    message: str = field(compare=False)


@dataclass(frozen=True)
class Link:
    """Stands for an object that the other side already has, or can ask for."""

    # The "result" or an "argument" of a step, a "name" in the code, or what was handed over: a
    # "callback", an "object", data "inside" such an object, or one "returned" to its owner.
    # A "file". Among a check's own arguments, a "fixture" or a "parameter".
    kind: str
    key: int | str
    path: tuple[Any, ...] = ()  # the keys and positions that lead to a part of it


class Proxy:
    """The base of all that stands for an object elsewhere. Looking into one would use it."""

    __slots__ = ()


Substitution = Callable[[Any], Link | Opaque | None]


# MessagePack's codes for what it has no type of its own.
_ARRAY, _TUPLE, _NAMED_TUPLE, _SET, _FROZEN_SET, _DICT, _COUNTER = range(1, 8)
_STRINGS, _DATE, _TABLE, _TENSOR, _SPARSE, _LARGE, _OPAQUE, _RAISED, _LINK = range(8, 17)
_NARROWED = 17


def encode(value: Any, *, lossy: bool = False, instead: Substitution | None = None) -> bytes:
    """What is not plain data raises TypeError or, if `lossy`, becomes an Opaque.

    `instead` is asked first about every part but integers and strings. It alone can make a Link.
    """
    return _encoder.encode(_Packer(lossy, instead).packed(value, _DEEPEST))


def decode(data: bytes, follow: Callable[[Link], Any] | None = None) -> Any:
    """A fresh, writable value. Bytes that `encode` did not make raise ValueError."""
    try:
        return (_Unpacker(follow) if follow else _unpacker).decode(data)
    except (LookupError, TypeError, RecursionError, OverflowError, struct.error) as error:
        raise ValueError(f"not plain data: {error}") from None


def links(part: Any) -> Link | None:
    """For `instead`, where the links in a value are to be trusted."""
    return part if type(part) is Link else None


def links_in(data: bytes) -> list[Link]:
    found: list[Link] = []
    decode(data, found.append)
    return found


def opaque(value: Any) -> Opaque:
    return Opaque(type(value).__name__, classes.names_of(type(value)))


def listed(items: Iterable[Any]) -> Iterable[Any]:
    """As they are, if there seems to be no end to them."""
    first = list(islice(items, _LONGEST + 1))
    return first if len(first) <= _LONGEST else items


def is_data(value: Any) -> bool:
    """Whether it crosses as what it is, provided that its parts do."""
    return (
        isinstance(value, _PLAIN)
        or value is None
        or tensors.is_tensor(value)
        or tables.is_table(value)
    )


class _Packer(Struct):
    lossy: bool
    instead: Substitution | None

    def packed(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if (
            kind is np.ndarray
            and not self.instead
            and (code := _CODES.get(value.dtype)) is not None
        ):
            return self._array(value, code)  # the commonest, so it comes first
        if kind is str or kind is bool or value is None or (kind is float and not self.instead):
            return value
        if kind is int:
            return value if abs(value) < 2**63 else _large(value)
        if self.instead and (other := self.instead(value)):
            return _tagged(other)
        if kind is float:
            return value
        if kind is np.ndarray and value.dtype.kind in _WIDEST:
            code = _CODES.get(value.dtype, _WIDEST[value.dtype.kind])
            return self._array(value.astype(_DTYPES[code], copy=False), code)
        is_open = depth and not issubclass(kind, Proxy)
        if is_open and (packed := self._compound(value, depth - 1)) is not None:
            return packed
        if kind is Raised or (self.lossy and kind is Opaque):
            return _tagged(value)
        if not self.lossy:
            raise TypeError(
                f"a {kind.__name__} is not plain data: use numbers, strings, arrays, tensors, "
                "tables, and lists, tuples, sets and dicts of these"
            )
        return _tagged(opaque(value))

    def _array(self, value: Any, code: int) -> msgpack.Ext:
        tag = _ARRAY
        # Never a student's answer, whose size on the wire is limited.
        if value.size >= _DATA_SET and not self.lossy and (narrow := _narrowed(value)) is not None:
            tag, value = _NARROWED, narrow
        header = bytes((code, value.ndim)) + _SHAPES[value.ndim].pack(*value.shape)
        return msgpack.Ext(tag, header + value.tobytes())

    def _compound(self, value: Any, depth: int) -> Any:
        """None for what is not plain data."""
        if type(value) is np.float64:
            return float(value)
        if type(value) is list:
            return [v if type(v) is str else self.packed(v, depth) for v in value]
        if isinstance(value, str):
            return "".join(value)  # of a subclass, such as NumPy's
        if isinstance(value, bytes | bytearray):
            return bytes(value)
        if isinstance(value, Sequence):
            items = self._compound(list(value), depth)
            if not isinstance(value, tuple):
                return items
            if names := getattr(value, "_fields", None):
                return _ext(_NAMED_TUPLE, [type(value).__name__, names, items])
            return _ext(_TUPLE, items)
        if isinstance(value, Mapping):
            return self._mapping(value, depth)
        if isinstance(value, set | frozenset):
            items = sorted((self.packed(item, depth) for item in value), key=_encoder.encode)
            return _ext(_SET if isinstance(value, set) else _FROZEN_SET, items)
        if tensors.is_tensor(value):
            return _ext(_TENSOR, self._apart(tensors.apart(value)))
        if tables.is_table(value):
            return _ext(_TABLE, self._apart(tables.apart(value)))
        if not self.lossy and sparse.is_sparse(value):
            return _ext(_SPARSE, self._apart(sparse.apart(value)))
        if isinstance(value, date):  # pandas' NaT is one, and is unequal to itself
            return _ext(_DATE, value.isoformat()) if value == value else math.nan
        if type(value) is np.ndarray and value.dtype.kind == "U":
            return _ext(_STRINGS, [value.shape, value.ravel().tolist()])
        if self.lossy and isinstance(value, Iterator | KeysView | ValuesView):  # as zip gives
            return self.packed(items, depth + 1) if (items := listed(value)) is not value else None
        simpler = _simplified(value)
        return None if simpler is None else self.packed(simpler, depth)

    def _mapping(self, value: Mapping[Any, Any], depth: int) -> Any:
        if not isinstance(value, Counter) and all(isinstance(key, str) for key in value):
            return {str(key): self.packed(item, depth) for key, item in value.items()}
        pairs = [[self.packed(part, depth) for part in pair] for pair in value.items()]
        return _ext(_COUNTER if isinstance(value, Counter) else _DICT, pairs)

    def _apart(self, parts: Any) -> Any:
        return _Packer(self.lossy, None).packed(parts, _DEEPEST)


def _narrowed(array: Any) -> Any:
    """A byte for each entry, if that loses nothing, as with counts of words or with pixels."""
    if array.dtype.kind not in "fi" or np.signbit(array).any():
        return None
    with np.errstate(invalid="ignore"):
        narrow = array.astype(np.uint8)
    return narrow if np.array_equal(narrow, array) else None


def _ext(tag: int, content: Any) -> msgpack.Ext:
    return msgpack.Ext(tag, _encoder.encode(content))


def _tagged(value: Link | Opaque | Raised) -> msgpack.Ext:
    if isinstance(value, Link):
        return _ext(_LINK, [value.kind, value.key, encode(value.path)])
    tag = _OPAQUE if isinstance(value, Opaque) else _RAISED
    return _ext(tag, list(vars(value).values()))


def _simplified(value: Any) -> Any:
    """The same value in a more basic type, or None if there is none."""
    if isinstance(value, np.floating):
        return float(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return np.asarray(value) if value.dtype.kind in _WIDEST else value.tolist()
    if isinstance(value, int):
        return int(value)
    if isinstance(value, complex):
        return np.array(value)
    if isinstance(value, numbers.Number):
        return rounded(value)
    if isinstance(value, type):
        return None
    if hasattr(value, "toarray"):  # SciPy's sparse matrices
        return value.toarray()
    return np.asarray(value) if hasattr(value, "__array__") else None


def _large(number: int) -> Any:
    return _ext(_LARGE, hex(number)) if number.bit_length() <= _LARGEST_BITS else rounded(number)


def rounded(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


class _Unpacker:
    def __init__(self, follow: Callable[[Link], Any] | None) -> None:
        self._follow = follow
        self.decode = msgpack.Decoder(ext_hook=self._unpacked).decode

    def _unpacked(self, code: int, data: memoryview) -> Any:
        if code in (_ARRAY, _NARROWED):
            dtype, ndim = _DTYPES[data[0]], data[1]
            shape, sent = _SHAPES[ndim].unpack_from(data, 2), dtype if code == _ARRAY else np.uint8
            return np.ndarray(shape, sent, data, 2 + 4 * ndim).astype(dtype)
        content = self.decode(data)
        if code != _LINK:
            return _MAKERS[code](content)
        kind, key, path = convert(content, tuple[str, int | str, bytes])
        link = Link(kind, key, tuple(decode(path)))
        return self._follow(link) if self._follow else link


def _opaque(content: Any) -> Opaque:
    name, names, number = convert(content, tuple[str, tuple[str, ...], int])
    return Opaque(name[:60], names[: classes.MOST], number)


def _named_tuple(content: Any) -> tuple[Any, ...]:
    name, names, items = convert(content, tuple[str, tuple[str, ...], list[Any]])
    return tuple.__new__(_tuple_class(name[:60], names), items)


@lru_cache(maxsize=256)
def _tuple_class(name: str, names: tuple[str, ...]) -> type[tuple[Any, ...]]:
    """Not by `namedtuple`, which would compile the names."""
    parts = {n: property(lambda self, at=at: self[at]) for at, n in enumerate(names) if n[0] != "_"}  # type: ignore[misc]
    return type(name, (tuple,), {**parts, "_fields": names})


def _strings(content: Any) -> Any:
    shape, items = convert(content, tuple[tuple[int, ...], list[str]])
    # Every entry takes the room of the longest.
    is_compact = len(items) * max(map(len, items), default=0) < 2**24
    return np.array(items, str if is_compact else object).reshape(shape)


def _date(text: str) -> date:
    return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)


_MAKERS: dict[int, Callable[[Any], Any]] = {
    _TUPLE: tuple,
    _OPAQUE: _opaque,
    _RAISED: lambda content: Raised(*convert(content, tuple[tuple[str, ...], str])),
    _NAMED_TUPLE: _named_tuple,
    _SET: set,
    _FROZEN_SET: frozenset,
    _DICT: dict,
    _COUNTER: lambda pairs: Counter(dict(pairs)),
    _STRINGS: _strings,
    _DATE: _date,
    _LARGE: lambda digits: int(digits[: _LARGEST_BITS // 4 + 4], 16),
    _TABLE: tables.together,
    _TENSOR: tensors.together,
    _SPARSE: sparse.together,
}
_encoder = msgpack.Encoder()
_unpacker = _Unpacker(None)
