"""What a worker puts in place of the real thing: for a script's printing, plotting and asking
for input, and for the functions that follow-through substitutes."""

import dis
import inspect
import io
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from typing import Any

import numpy as np

from grader.values import wire

PLOTTING = {"matplotlib", "mpl_toolkits", "pylab", "seaborn"}
PRINTED_CHARACTERS = 400
_CACHED_BYTES = 2**10


class Printed(io.TextIOBase):
    """Keeps the start of what each call prints."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""
        self.buffer = sys.stdout.buffer  # leads nowhere

    def write(self, text: str) -> int:
        self.text += text[: PRINTED_CHARACTERS + 1 - len(self.text)]
        return len(text)

    def fileno(self) -> int:
        return self.buffer.fileno()

    def reconfigure(self, **_: object) -> None:
        pass

    def take(self) -> str:
        text, self.text = self.text, ""
        return text and text.encode(errors="replace").decode()

    def print(self, *values: object, **options: Any) -> None:
        # Formatting an array is slow, and printing is meant to cost nothing.
        if len(self.text) <= PRINTED_CHARACTERS or (options.get("file") or sys.stdout) is not self:
            print(*values, **options)


def no_input(_prompt: object = "") -> str:
    raise EOFError("input() has nobody to answer it. Use the function's arguments.")


class Inert:
    """Any attribute, call or item of it is itself."""

    __path__: tuple[str, ...] = ()
    __all__: tuple[str, ...] = ()

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def _itself(self, *_: object, **__: object) -> "Inert":
        return self

    __call__ = __getitem__ = __setitem__ = __enter__ = __add__ = __radd__ = __mul__ = _itself

    def __exit__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator["Inert"]:
        # `fig, (left, right) = plt.subplots(1, 2)`: give as many items as the caller unpacks.
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self] * (count if dis.opname[operation] == "UNPACK_SEQUENCE" else 1))


class NoPlots(MetaPathFinder, Loader):
    """Imports every plotting package as an Inert, whether it is installed or not."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.partition(".")[0] in PLOTTING else None

    def create_module(self, _: ModuleSpec) -> Any:
        return Inert()

    def exec_module(self, _: object) -> None:
        pass


class Substitutes:
    """Functions whose calls the grader answers."""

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
                    value, is_array = wire.decode(answer)
                    return np.asarray(value)[()] if is_array else _with_numpy_numbers(value)
            return own(*arguments, **by_name)

        return substitute


def _by_position(
    names: list[str], own: Any, arguments: tuple[Any, ...], by_name: dict[str, Any]
) -> tuple[Any, ...]:
    """Students may rename parameters, give them defaults, and add optional ones."""
    if not by_name and len(arguments) == len(names):
        return arguments
    if own is None:
        return (*arguments, *(by_name[name] for name in names[len(arguments) :]))
    bound = (signature := inspect.signature(own)).bind(*arguments, **by_name)
    bound.apply_defaults()
    # One of their own that is given its default changes nothing. Any other, the reference refuses.
    extras = [p for p in [*signature.parameters.values()][len(names) :] if p.default is not p.empty]
    is_plain = all(np.array_equal(bound.arguments[p.name], p.default) for p in extras)
    return bound.args[: len(names)] if is_plain else (*bound.args, *bound.kwargs.values())


def _with_numpy_numbers(value: Any) -> Any:
    """Their callers may count on either kind of float, and NumPy's is both."""
    if isinstance(value, tuple):
        return tuple(map(_with_numpy_numbers, value))
    return np.float64(value) if isinstance(value, float) else value
