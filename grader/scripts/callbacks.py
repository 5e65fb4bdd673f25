"""What one side hands the other that is not data.

A function or an object stays with its owner, and the other side calls back. But what a check takes
from a library, such as `np.tanh`, is pickled. Pickles only ever go from a check to the code.
"""

import inspect
import io
import pickle
import sys
from copy import deepcopy
from functools import cached_property
from typing import Any

import numpy as np

from grader.scripts.steps import OPERATIONS, Answer, Call
from grader.values import classes, sharing, tensors, wire
from grader.values.wire import Link, Raised

_OFFERED = {"apply", "getattr", "getitem", "len", "contains"}
_INTERNED_ITEMS = 30


class Ungradable(TypeError):
    """The check does something that cannot be graded faithfully."""


class Unreadable(BaseException):
    """What the check has handed over needs a package that the code may not use."""


class Exchange:
    """One side's end. Whatever the other side asks of it is not trusted.

    In a link, a "callback" is the sender's, and one that is "returned" is the receiver's.
    """

    def __init__(self, *, is_the_check: bool) -> None:
        self.objects: list[Any] = []  # that this side has handed over
        self.parts: list[Any] = []  # the arrays and tensors inside those that were pickled
        self.other: Answer | None = None  # the way to the other side, while it is listening
        self.refusal: Ungradable | None = None
        self._is_the_check = is_the_check
        self._links: dict[int, Link] = {}  # by id
        self._received: dict[int | str, Any] = {}
        self._stream = io.BytesIO()

    @cached_property
    def _pickler(self) -> pickle.Pickler:
        """One for the whole script, so that an optimiser and its model share their parameters."""
        return pickle.Pickler(self._stream)

    @cached_property
    def _unpickler(self) -> pickle.Unpickler:
        return pickle.Unpickler(self._stream)

    def link(self, value: Any) -> Link:
        if id(value) not in self._links:
            kind = "object" if self._is_the_check and self._pickled(value) else "callback"
            self._links[id(value)] = Link(kind, len(self.objects))
            # Feedback shows a generator as it is now, and the check may go on drawing from it.
            is_generator = kind == "object" and type(value) is np.random.Generator
            self.objects.append(deepcopy(value) if is_generator else value)
        return self._links[id(value)]

    def follow(self, link: Link) -> Any:
        if link.kind == "returned":
            if self._kind_of(value := self.objects[int(link.key)]) != "callback":
                raise LookupError("it was not lent")
            return value
        if link.key not in self._received:
            is_pickled = link.kind == "object" and not self._is_the_check
            try:
                value, parts = self._unpickler.load() if is_pickled else (_Callback(self), [])
            except (ImportError, pickle.UnpicklingError) as error:
                raise Unreadable(error) from None
            self._received[link.key] = value
            self.parts += parts
            if not is_pickled:
                self._links[id(value)] = Link("returned", link.key)
        return self._received[link.key]

    def swap_pickles(self, pickles: bytes = b"") -> bytes:
        """Give up those that were written, and take in those that are to be read."""
        written = self._stream.getvalue()
        self._stream.seek(0)
        self._stream.truncate()
        self._stream.write(pickles)
        self._stream.seek(0)
        return written

    def answer(self, call: Call, back: Answer | None) -> bytes:
        before, self.other = self.other, back
        try:
            value = self._answer(call)
            has_gradient = any(
                tensors.is_tensor(p) and p.requires_grad for _, p in sharing.parts(value)
            )
            if has_gradient and self._is_the_check:
                raise Ungradable("gradients do not pass through a function of the check's")
            return self._encoded(value)
        except Exception as error:
            self.refusal = self.refusal or (error if isinstance(error, Ungradable) else None)
            return wire.encode(raised(error))
        finally:
            self.other = before

    def ask(self, operation: str, /, *arguments: Any, **by_name: Any) -> Any:
        if self.other is None:
            raise Ungradable("what a callback is given can be used only while that callback runs")
        call = Call("", self._encoded([*arguments, *by_name.values()]), tuple(by_name), operation)
        value = wire.decode(self.other(call, self.answer), self.follow)
        if isinstance(value, Raised):
            raise classes.exception(value.classes, value.message)
        return with_numpy_numbers(interned(value))

    def _answer(self, call: Call) -> Any:
        target, *rest = interned(wire.decode(call.arguments, self.follow))
        if call.operation not in _OFFERED or self._kind_of(target) != "callback":
            raise TypeError("only calls and public attributes reach the other side")
        if call.operation == "getattr" and not is_public(rest[0]):
            raise AttributeError(rest[0])
        arguments, by_name = call.split(rest)
        return OPERATIONS[call.operation](target, *arguments, **by_name)

    def _kind_of(self, value: Any) -> str:
        return self._links[id(value)].kind if id(value) in self._links else ""

    def _encoded(self, value: Any) -> bytes:
        """A library's object is not lent out, since it could lead to anything."""

        def instead(part: Any) -> Link | None:
            if issubclass(type(part), wire.Proxy):
                return self.link(part)
            is_ours = type(part).__module__.startswith("grader.")  # as `reference` is
            return (
                self.link(part) if _is_own(part) and not (is_ours or wire.is_data(part)) else None
            )

        return wire.encode(value, lossy=True, instead=instead)

    def _pickled(self, value: Any) -> bool:
        if _is_own(value):
            return False
        try:
            (trial := _LibraryPickler()).dump(value)
        except Exception as error:
            if callable(value):
                return False
            raise Ungradable(f"a {type(value).__name__} cannot be handed over: {error}") from None
        self._pickler.dump((value, trial.parts))
        self.parts += trial.parts
        return True


class _Callback(wire.Proxy):
    __name__ = "callback"

    def __init__(self, exchange: Exchange) -> None:
        self._ask = exchange.ask

    def __call__(self, /, *arguments: Any, **by_name: Any) -> Any:
        return self._ask("apply", self, *arguments, **by_name)

    def __getattr__(self, name: str) -> Any:
        if not is_public(name):
            raise AttributeError(name)
        return self._ask("getattr", self, name)

    def __getitem__(self, key: Any) -> Any:
        return self._ask("getitem", self, key)

    def __contains__(self, item: Any) -> Any:
        return self._ask("contains", self, item)

    def __len__(self) -> Any:
        return self._ask("len", self)

    def __bool__(self) -> bool:
        return True

    def __deepcopy__(self, _: object) -> "_Callback":
        return self


class _LibraryPickler(pickle.Pickler):
    """Finds whether a value can be pickled, and the arrays and tensors that it holds."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO())
        self.parts: list[Any] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray) or tensors.is_tensor(value):
            self.parts.append(value)
            return int, ()
        if _is_own(value):
            raise TypeError("it holds a function or an object of the check's own")
        return NotImplemented


def raised(error: BaseException) -> Raised:
    return Raised(classes.names_of(type(error)), str(error)[:500].encode(errors="replace").decode())


def is_public(attribute: object) -> bool:
    """The others lead to code and to globals, as those of a generator do too."""
    return isinstance(attribute, str) and not attribute.startswith(("_", "gi_", "cr_", "ag_"))


def with_numpy_numbers(value: Any) -> Any:
    """The code may count on either kind of float, and NumPy's is both."""
    if type(value) is tuple:
        return tuple(map(with_numpy_numbers, value))
    return np.float64(value) if type(value) is float else value


def interned(value: Any, depth: int = 4) -> Any:
    """`mode is "train"` works at home, where the strings are written out, so it must here."""
    if type(value) is str:
        return sys.intern(value)
    if type(value) is list and depth and len(value) <= _INTERNED_ITEMS:
        for at, item in enumerate(value):
            if type(item) in (str, list, dict):
                value[at] = interned(item, depth - 1)
    elif type(value) is dict and depth and len(value) <= _INTERNED_ITEMS:
        value.update({key: interned(item, depth - 1) for key, item in value.items()})
    return value


def _is_own(value: Any) -> bool:
    if issubclass(type(value), wire.Proxy):
        return True
    if inspect.ismethod(value):
        return _is_own(value.__self__)
    if inspect.isbuiltin(value) and sharing.is_mutable(value.__self__):  # as `seen.append` is
        return True
    is_named = inspect.isclass(value) or (callable(value) and hasattr(value, "__code__"))
    return not classes.is_library((value if is_named else type(value)).__module__)
