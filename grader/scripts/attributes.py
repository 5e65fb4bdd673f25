"""A callback's attributes: the copies that one side has read, and the changes that it makes."""

import io
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from grader.values import sharing, wire


class Read:
    """A copy, watched for as long as the code holds it, so that `layer.W[0] += 1` is passed on."""

    def __init__(self, owner: Any, name: str, value: Any) -> None:
        self.owner, self.name, self.value = owner, name, value
        self.state = _state(value)

    def has_changed(self) -> bool:
        before, self.state = self.state, _state(self.value)
        return before != self.state

    def is_held(self) -> bool:
        return self._most_holders() > _UNHELD

    def _most_holders(self) -> int:
        parts = [part for _, part in sharing.parts(self.value)]
        return max(map(sys.getrefcount, parts))


class _Quick(pickle.Pickler):
    """Only for comparing. It runs before every callback, where `wire` would be too slow."""

    def reducer_override(self, value: Any) -> Any:
        return (int, (id(value),)) if issubclass(type(value), wire.Proxy) else NotImplemented


def _state(value: Any) -> object:
    try:
        _Quick(stream := io.BytesIO()).dump(value)
    except (pickle.PicklingError, TypeError, AttributeError):  # it holds a function of theirs
        return wire.encode(value, lossy=True)
    return stream.getvalue()


_UNHELD = Read(None, "", [])._most_holders()


class UndoableChanges:
    """Those that the other side makes, so that they can be taken back."""

    def __init__(self) -> None:
        self._undo: dict[tuple[int, str, str], Callable[[], object]] = {}

    def note(self, target: Any, operation: str, name: str) -> None:
        """Before it is made."""
        if (key := (id(target), operation, name)) in self._undo:
            return
        if operation == "assign":
            held = getattr(target, name)
            self._undo[key] = partial(sharing.assign, held, sharing.copied(held))
        elif hasattr(target, name):
            self._undo[key] = partial(setattr, target, name, getattr(target, name))
        else:
            self._undo[key] = partial(getattr(target, "__dict__", {}).pop, name, None)

    def undo(self) -> Iterator[str]:
        """Gives the names of the attributes."""
        while self._undo:
            (_, _, name), undo = self._undo.popitem()
            with suppress(AttributeError):  # it could not be set in the first place
                undo()
            yield name
