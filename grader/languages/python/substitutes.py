"""The worker's side of follow-through: functions whose calls the grader answers."""

import inspect
import threading
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from grader.values import wire

_CACHED_BYTES = 2**10


class Substitutes:
    def __init__(self, parameters: Mapping[str, list[str]], ask: Callable[[bytes], bytes]) -> None:
        self.active = False  # while a file loads, nobody is there to answer
        self._parameters, self._lock = parameters, threading.Lock()
        self._ask, self._ask_once = ask, lru_cache(maxsize=2**14)(ask)

    def of(self, name: str, own: Any) -> Callable[..., Any]:
        """`own` is the student's version, or None. It takes the calls that the grader cannot."""

        def substitute(*arguments: Any, **by_name: Any) -> Any:
            if self.active:
                values = _by_position(self._parameters[name], own, arguments, by_name)
                call = wire.encode([name, list(values)], lossy=True)
                with self._lock:
                    answer = (self._ask_once if len(call) < _CACHED_BYTES else self._ask)(call)
                if answer:
                    return _with_numpy_numbers(wire.decode(answer))
            return own(*arguments, **by_name)

        return substitute


def _by_position(
    names: list[str], own: Any, arguments: tuple[Any, ...], by_name: dict[str, Any]
) -> tuple[Any, ...]:
    """Students may rename parameters, give them defaults, and add optional ones."""
    if not by_name and len(arguments) >= len(names):
        return arguments
    if own is None:
        return (*arguments, *(by_name[name] for name in names[len(arguments) :]))
    bound = inspect.signature(own).bind(*arguments, **by_name)
    given = len(bound.arguments)
    bound.apply_defaults()
    return bound.args[: max(given, len(names))]


def _with_numpy_numbers(value: Any) -> Any:
    """Their callers may count on either kind of float, and NumPy's is both."""
    if isinstance(value, tuple):
        return tuple(map(_with_numpy_numbers, value))
    return np.float64(value) if isinstance(value, float) else value
