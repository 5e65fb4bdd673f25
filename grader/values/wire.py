"""Plain data as bytes: MessagePack, with raw buffers for arrays. Decoding runs no code."""

import math
import numbers
import struct
from collections.abc import Iterator, KeysView, Mapping, Sequence, ValuesView
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from msgspec import msgpack

_ARRAY, _TUPLE, _OPAQUE = 1, 2, 3
_DTYPES = {b"f": "<f8", b"i": "<i8", b"b": "?", b"c": "<c16"}
_KINDS = {"f": b"f", "i": b"i", "u": b"i", "b": b"b", "c": b"c"}
_DEEPEST = 16
_LONGEST = 100_000  # of an iterator, which may never end


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data, such as a function."""

    type_name: str


def encode(value: Any, *, lossy: bool = False) -> bytes:
    """What is not plain data raises TypeError or, if `lossy`, becomes an Opaque."""
    return _encoder.encode(_packed(value, lossy, _DEEPEST))


def decode(data: bytes) -> Any:
    """A fresh, writable value. Bytes that `encode` did not make raise ValueError."""
    try:
        return _decoder.decode(data)
    except (LookupError, TypeError, RecursionError, struct.error) as error:
        raise ValueError(f"not plain data: {error}") from None


def _packed(value: Any, lossy: bool, depth: int) -> Any:
    kind = type(value)
    if kind is np.ndarray and (code := _KINDS.get(value.dtype.kind)):
        header = struct.pack(f"<cB{value.ndim}I", code, value.ndim, *value.shape)
        return msgpack.Ext(_ARRAY, header + value.astype(_DTYPES[code], copy=False).tobytes())
    if kind is float or kind is str or kind is bool or value is None:
        return value
    if kind is int:
        return value if abs(value) < 2**63 else _rounded(value)
    if isinstance(value, str):
        return "".join(value)  # of a subclass, such as NumPy's
    if depth and isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        items = [v if type(v) is str else _packed(v, lossy, depth - 1) for v in value]
        return msgpack.Ext(_TUPLE, _encoder.encode(items)) if isinstance(value, tuple) else items
    if depth and lossy and isinstance(value, Iterator | KeysView | ValuesView):  # as zip gives
        items = list(islice(value, _LONGEST + 1))
        if len(items) <= _LONGEST:
            return _packed(items, lossy, depth)
    if depth and (simpler := _simplified(value)) is not None:
        return _packed(simpler, lossy, depth - 1)
    if depth and isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {str(key): _packed(item, lossy, depth - 1) for key, item in value.items()}
    if not lossy:
        raise TypeError(
            f"a {kind.__name__} is not plain data: use numbers, strings, arrays, lists, tuples "
            "and dicts"
        )
    return msgpack.Ext(_OPAQUE, (value.type_name if kind is Opaque else kind.__name__).encode())


def _simplified(value: Any) -> Any:
    """The same value in a more basic type, or None if there is none."""
    if isinstance(value, np.floating):
        return float(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return np.asarray(value) if value.dtype.kind in _KINDS else value.tolist()
    if isinstance(value, complex):
        return np.array(value)
    if isinstance(value, numbers.Number):
        return _rounded(value)
    if hasattr(value, "toarray"):  # SciPy's sparse matrices
        return value.toarray()
    return np.asarray(value) if hasattr(value, "__array__") else None


def _rounded(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def _unpacked(code: int, data: memoryview) -> Any:
    if code == _ARRAY:
        ndim = data[1]
        shape = struct.unpack_from(f"<{ndim}I", data, 2)
        flat = np.frombuffer(data, _DTYPES[bytes(data[:1])], offset=2 + 4 * ndim)
        return flat.reshape(shape).copy()
    if code == _TUPLE:
        return tuple(_decoder.decode(data))
    return Opaque(str(data[:60], "utf-8", "replace"))


_encoder = msgpack.Encoder()
_decoder = msgpack.Decoder(ext_hook=_unpacked)
