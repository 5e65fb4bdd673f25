"""What a check takes from a library, such as `np.tanh` or an optimiser, reaches the code as a copy.

Pickles only ever go from a check to the code. What comes back is plain data.
"""

import dis
import inspect
import io
import itertools
import pickle
import sys
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import cloudpickle
import numpy as np

from grader.scripts.chance import Chance
from grader.values import classes, sharing, tables, tensors, wire
from grader.values.wire import Link

LinkOf = Callable[[Any], Link | None]
_NUMBERS = itertools.count()


class Unreadable(BaseException):
    """What the check has handed over needs a package that the code may not use."""


class Writer:
    """One for a whole script, so that an optimiser and its model share their parameters.

    What the code has already, such as the parameters of its own model, goes as `link_of` it.
    """

    def __init__(self, link_of: LinkOf, *, in_place: bool) -> None:
        self._in_place = in_place
        self.parts: list[Any] = []  # of what has been written: all that can change
        self._link_of, self._stream = link_of, io.BytesIO()
        self._pickler = _Pickler(self._stream, link_of)

    def write(self, key: int, value: Any) -> None:
        """Raises where it cannot be copied."""
        # cloudpickle draws a number for each class, which must not use up the check's own.
        with Chance(next(_NUMBERS).to_bytes(4)):
            (trial := _Trial(self._link_of, self._in_place)).dump(value)
        known = set(map(_identity, self.parts))
        parts = [*{_identity(p): p for p in trial.parts if _identity(p) not in known}.values()]
        self._pickler.dump((key, value, parts))
        self.parts += parts

    def take(self) -> bytes:
        written = self._stream.getvalue()
        self._stream.seek(0)
        self._stream.truncate()
        return written


class Reader(pickle.Unpickler):
    def __init__(self, follow: Callable[[Link], Any]) -> None:
        self.objects: dict[int | str, Any] = {}
        self.parts: list[Any] = []
        self._follow, self._stream = follow, io.BytesIO()
        super().__init__(self._stream)

    def persistent_load(self, link: Any) -> Any:
        return self._follow(Link(*link))

    def read(self, pickles: bytes) -> None:
        start = self._stream.tell()
        end = start + self._stream.write(pickles)
        self._stream.seek(start)
        try:
            while self._stream.tell() < end:
                key, self.objects[key], parts = self.load()
                self.parts += parts
        except (ImportError, pickle.UnpicklingError) as error:
            raise Unreadable(error) from None


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, stream: io.BytesIO, link_of: LinkOf) -> None:
        super().__init__(stream)
        self._link_of = link_of

    def persistent_id(self, value: Any) -> Any:
        link = self._link_of(value)
        return link and (link.kind, link.key, link.path)

    def reducer_override(self, value: Any) -> Any:
        if tensors.is_tensor(value):  # its own pickle holds an address, so no two runs would agree
            return tensors.together, (tensors.apart(value),)
        if tensors.is_subset(value):  # which holds the other rows too, and they may be held out
            return type(value), tensors.own_rows(value)
        return super().reducer_override(value)


class _Trial(_Pickler):
    """Finds whether a value can be copied, and the parts of it that can change."""

    def __init__(self, link_of: LinkOf, in_place: bool) -> None:
        super().__init__(io.BytesIO(), link_of)
        self._in_place = in_place
        self.parts: list[Any] = []
        self._has_own_class = False

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) or tensors.is_tensor(value) or tables.is_table(value):
            self.parts.append(value)
            return int, ()
        self._has_own_class |= extends_a_library(value)
        if inspect.ismodule(value) and not classes.is_library(value.__name__):
            raise TypeError(f"it would take all of {value.__name__} with it. Import by name")
        if is_own(value) and (issubclass(type(value), wire.Proxy) or not self._has_own_class):
            raise TypeError("it holds a function or an object of the check's own")
        if inspect.isfunction(value) and is_own(value):
            self._vet(value)
        is_instance = not inspect.isclass(value) and hasattr(value, "__dict__")
        if is_instance and _is_of_a_package(type(value)):
            self.parts.append(sharing.Attributes(value))
        return super().reducer_override(value)

    def _vet(self, function: Any) -> None:
        """Its code goes too, with copies of the values that it names."""
        code, named = function.__code__, inspect.getclosurevars(function)
        if {"solution", "solution.py"} & {*PurePath(code.co_filename).parts[-2:]}:
            raise TypeError(f"it would take the solution's {function.__name__} with it")
        sets = {(step.opname, step.argval in code.co_freevars) for step in dis.Bytecode(code)}
        keeps = any(type(value) in (list, dict, set) for value in named.nonlocals.values())
        if sets & {("STORE_DEREF", True), ("STORE_GLOBAL", False)} or (
            keeps and not self._in_place
        ):
            raise TypeError(
                f"what its {function.__name__} records would not come back. Record it in a list "
                "or an attribute, and give the check in_place=True"
            )
        values = [*named.nonlocals.values(), *named.globals.values()]
        self.parts += [value for value in values if type(value) in (list, dict, set)]


def _identity(part: Any) -> int:
    return id(part.owner if type(part) is sharing.Attributes else part)


def is_own(value: Any) -> bool:
    """Whether it is of the course's or the student's code, and not of a library's."""
    if issubclass(type(value), wire.Proxy):
        return True
    if inspect.ismethod(value):
        return is_own(value.__self__)
    if inspect.isbuiltin(value) and sharing.is_mutable(value.__self__):  # as `seen.append` is
        return True
    is_named = inspect.isclass(value) or (callable(value) and hasattr(value, "__code__"))
    return not classes.is_library((value if is_named else type(value)).__module__)


def extends_a_library(value: Any) -> bool:
    """As an `nn.Module` of the check's does. The library would not take a callback for one."""
    kind = value if issubclass(type(value), type) else type(value)
    return not classes.is_library(kind.__module__) and _is_of_a_package(kind)


def _is_of_a_package(kind: type) -> bool:
    modules = (base.__module__ for base in kind.__mro__)
    return any(
        classes.is_library(module) and module.partition(".")[0] not in sys.stdlib_module_names
        for module in modules
    )
