"""The steps of a script that Octave can take: calls, with results passed back and callbacks."""

from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np

from grader.languages.octave.messages import Request
from grader.languages.sources import Function, Verbatim
from grader.scripts.steps import Call, Reply
from grader.values import tables, tensors, wire
from grader.values.wire import Link, Opaque


def obstacle(call: Call, answer: bytes, function: Function) -> str:
    """What, in one step of the reference's, Octave has no counterpart of."""
    if call.in_place:
        return "changed arguments"
    if call.operation not in ("call", "apply"):
        return "objects"
    if any(link.kind == "file" for link in wire.links_in(call.arguments)):
        return "a path"
    if call.pickles:
        return "a library's own function or object (a lambda round a function would do)"
    values, keywords = wire.decode(call.arguments), {*call.keywords}
    if keywords and keywords != {*function.parameters[len(values) - len(keywords) : len(values)]}:
        return "keywords that skip a parameter"
    return _unlike(values, is_argument=True) or _unlike(wire.decode(answer), is_argument=False)


def _unlike(value: Any, *, is_argument: bool) -> str:
    if tensors.is_tensor(value) or tables.is_table(value):
        return "tensors" if tensors.is_tensor(value) else "tables"
    if isinstance(value, bytes | date) or (is_argument and isinstance(value, set | frozenset)):
        return f"Python's {type(value).__name__}"
    if isinstance(value, dict) and not all(isinstance(key, str) for key in value):
        return "dicts whose keys are not strings"
    if not isinstance(value, dict | list | tuple):
        return ""
    parts = value.values() if isinstance(value, dict) else value
    found = (_unlike(p, is_argument=is_argument) for p in parts if not isinstance(p, str))
    return next(filter(None, found), "")


def in_order(call: Call, function: Function) -> bytes:
    """Octave has no keywords."""
    if not (call.keywords or function.word_lists):
        return call.arguments
    return wire.encode(_by_position(call, function, wire.decode(call.arguments)))


def arguments(call: Call, function: Function, earlier: Sequence[tuple[Call, Reply]]) -> list[Any]:
    def follow(link: Link) -> Any:
        if link.kind == "name":
            return Verbatim(f"mlgrader_handle('{link.key}')")
        if link.kind == "callback":
            return Verbatim(f"@(varargin) mlgrader_callback({link.key}, varargin{{:}})")
        if link.kind == "returned":
            return Verbatim(f"mlgrader_kept({int(link.key)})")
        value = earlier[int(link.key)][1].value
        for key in link.path:
            value = value.ravel()[key] if isinstance(value, np.ndarray) else value[key]
        return _as_it_was(value)

    return _by_position(call, function, wire.decode(call.arguments, follow))


def asked(request: Request) -> Call:
    if not request.function.isdecimal():
        return Call(
            request.function, wire.encode(_lent(request.arguments), lossy=True, instead=wire.links)
        )
    # A check's function takes numbers and vectors, as it does from the reference.
    link = Link("returned", int(request.function[:9]))
    values = [link, *map(as_in_python, request.arguments)]
    encoded = wire.encode(values, lossy=True, instead=wire.links)
    return Call("", encoded, operation="apply")


def _lent(value: Any) -> Any:
    """A function is called back. Any other object, such as a Map, is lost."""
    if isinstance(value, dict):
        return {key: _lent(part) for key, part in value.items()}
    if isinstance(value, Opaque):
        return Link("callback", value.number) if value.type_name == "function_handle" else None
    return list(map(_lent, value)) if isinstance(value, list) else value


def plain(values: list[Any]) -> list[Any]:
    """With [] for whatever Octave cannot be sent."""
    is_lost = [isinstance(v, Link | Opaque) or _unlike(v, is_argument=True) for v in values]
    return [None if lost else value for value, lost in zip(values, is_lost, strict=True)]


def _by_position(call: Call, function: Function, values: list[Any]) -> list[Any]:
    by_position, by_name = call.split(values)
    by_position += [by_name[name] for name in function.parameters if name in by_name]
    return function.with_cells(by_position) if call.is_by_name else by_position


def _as_it_was(value: Any) -> Any:
    """What Octave sent, in the form that gives it again: a tuple is always a cell."""
    if isinstance(value, Opaque):
        return Verbatim(f"mlgrader_kept({value.number})")
    if isinstance(value, dict):
        return {key: _as_it_was(part) for key, part in value.items()}
    return tuple(map(_as_it_was, value)) if isinstance(value, list | tuple) else value


def as_in_python(value: Any) -> Any:
    if not isinstance(value, np.ndarray) or value.size != max(value.shape):
        return value
    return value.item() if value.size == 1 else value.ravel()
