"""Objects of which two processes each hold a copy, and the changes that keep the copies alike."""

import copy
import sys
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.values import tables, tensors, wire
from grader.values.wire import Link

_DEEPEST = 8
_OF_ESTIMATORS = ("__sklearn_clone__", "__sklearn_is_fitted__", "__sklearn_tags__")


def is_public(attribute: object) -> bool:
    """The others lead to code and to globals, as those of a generator do too."""
    if not isinstance(attribute, str):
        return False
    return attribute in _OF_ESTIMATORS or not attribute.startswith(("_", "gi_", "cr_", "ag_"))


class Attributes(MutableMapping[str, Any]):
    """The public attributes of an object that are plain data, such as a model's `training`."""

    def __init__(self, owner: object) -> None:
        self.owner = owner

    def __iter__(self) -> Iterator[str]:
        return iter(
            [n for n, value in vars(self.owner).items() if is_public(n) and _is_plain(value)]
        )

    def __len__(self) -> int:
        return len([*iter(self)])

    def __getitem__(self, name: str) -> Any:
        return vars(self.owner)[name]

    def __setitem__(self, name: str, value: Any) -> None:
        if is_public(name):
            vars(self.owner)[name] = value

    def __delitem__(self, name: str) -> None:
        del vars(self.owner)[name]


def _is_plain(value: Any, depth: int = _DEEPEST) -> bool:
    """Whether a copy that has crossed and come back is as good."""
    if type(value) in (list, tuple, dict) and depth:
        items = [*value, *value.values()] if type(value) is dict else value
        return all(_is_plain(item, depth - 1) for item in items)
    is_simple = type(value) in (bool, int, float, str, type(None)) or isinstance(value, np.number)
    return (
        is_simple
        or tensors.is_tensor(value)
        or (type(value) is np.ndarray and value.dtype != object)
    )


def is_mutable(value: Any) -> bool:
    kinds = list, dict, set, np.ndarray, Attributes
    return issubclass(type(value), kinds) or tensors.is_tensor(value) or tables.is_table(value)


def parts(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Any]]:
    """Each part that can change, with the keys and positions that lead to it. Innermost first."""
    if len(path) < _DEEPEST and issubclass(type(value), list | tuple | dict):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            if type(part) not in (int, float, str):
                yield from parts(part, (*path, key))
    if is_mutable(value):
        yield path, value


def paths_in(arguments: bytes) -> list[tuple[Any, ...]]:
    """Of the parts that can change, less those that went as links."""
    return [path for path, _ in parts(tuple(wire.decode(arguments)))]


def copied(value: Any) -> Any:
    if type(value) is Attributes:
        return dict(value)
    return tensors.copied(value) if tensors.is_tensor(value) else copy.copy(value)


def assign(target: Any, value: Any) -> None:
    """Make `target` hold what `value` does, and stay the object that it is."""
    if tensors.is_tensor(target):
        tensors.assign(target, value)
    elif tables.is_table(target):
        target._update_inplace(value)  # pandas has no public way to do so
    elif isinstance(target, np.ndarray):
        target[...] = np.reshape(value, target.shape)
    elif isinstance(target, list):
        target[:] = value.tolist() if isinstance(value, np.ndarray) else value
    else:
        target.clear()
        target.update(value)


@dataclass
class _SharedValue:
    value: Any
    link: Link
    is_watched: bool
    state: Any = None  # as it was when the copies were last alike


class Shared:
    def __init__(self) -> None:
        self._by_id: dict[int, _SharedValue] = {}
        self._by_link: dict[Link, _SharedValue] = {}
        self._watched: list[_SharedValue] = []

    def add(self, value: Any, link: Link, *, is_watched: bool) -> None:
        """Changes to one that is not watched stay on this side, where it becomes a new value."""
        if link in self._by_link:
            return
        self._by_link[link] = entry = self._by_id.get(id(value)) or _SharedValue(value, link, False)
        if id(value) not in self._by_id:
            self._by_id[id(value)], entry.state = entry, self._state(value)
        if is_watched and not entry.is_watched and is_mutable(value):
            entry.is_watched = True
            self._watched.append(entry)

    def __getitem__(self, link: Link) -> Any:
        return self._by_link[link].value

    def link_of(self, value: Any) -> Link | None:
        entry = self._by_id.get(id(value))
        if entry and (entry.is_watched or entry.state == self._state(value)):
            return entry.link
        return None

    def encoded(self, value: Any) -> bytes:
        """The value itself, with a link for each of its parts that is shared."""
        return wire.encode(value, lossy=True, instead=lambda p: self._inner(p, value))

    def changes(self) -> Iterator[tuple[Link, Any, list[Any]]]:
        """Each watched object that has changed and, of a dict, the keys at which it has."""
        for entry in self._watched[:]:
            before, entry.state = entry.state, self._state(entry.value)
            if before != entry.state:
                keys = before | entry.state if isinstance(before, dict) else ()
                changed = [key for key in keys if before.get(key) != entry.state.get(key)]
                yield entry.link, entry.value, changed

    def settle(self) -> None:
        """Take every change so far as known to the other side."""
        for _ in self.changes():
            pass

    def forget_unused(self) -> None:
        """What nobody holds cannot change. Else a loop that reads an attribute would slow down."""
        self._watched = [entry for entry in self._watched if sys.getrefcount(entry.value) > 2]

    def _inner(self, part: Any, whole: Any) -> Link | None:
        return None if part is whole else self.link_of(part)

    def _state(self, value: Any) -> Any:
        if issubclass(type(value), dict | Attributes):
            return {key: self.encoded([item]) for key, item in value.items()}
        return None if issubclass(type(value), wire.Proxy) else self.encoded(value)
