"""What a check hands over that is not data.

Its own functions and objects stay with it, and the code calls back. A library's, such as `np.tanh`
or an `nn.Linear`, are pickled. Pickles only ever go from a check to the code.
"""

import inspect
import io
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.scripts.steps import OPERATIONS, Answer, Call
from grader.values import classes, sharing, tensors, wire
from grader.values.wire import Link, Raised

_OFFERED = {"apply", "getattr", "getitem", "len", "contains"}


class Ungradable(TypeError):
    """The check does something that cannot be graded faithfully."""


class Unreadable(BaseException):
    """What the check has handed over needs a package that the code may not use."""


class Given:
    """The check's side. Whatever the code asks is not trusted."""

    def __init__(self, *, may_pickle: bool) -> None:
        self.objects: list[Any] = []
        self.refusal: Ungradable | None = None
        self._links: dict[int, Link] = {}  # by id
        self._may_pickle, self._stream = may_pickle, io.BytesIO()
        # One for the whole script, so that an optimiser and its model share their parameters.
        self._pickler = pickle.Pickler(self._stream)

    def link(self, value: Any) -> Link:
        if id(value) not in self._links and self._may_pickle and not _is_own(value):
            try:
                _LibraryPickler(io.BytesIO()).dump(value)
            except Exception as error:
                if not callable(value):
                    kind = type(value).__name__
                    raise Ungradable(f"a {kind} cannot be handed over: {error}") from None
            else:
                self._pickler.dump(value)
                return self._added("object", value)
        return self._links.get(id(value)) or self._added("callback", value)

    def take_pickles(self) -> bytes:
        pickles = self._stream.getvalue()
        self._stream.seek(0)
        self._stream.truncate()
        return pickles

    def answer(self, call: Call) -> bytes:
        try:
            value = self._answer(call)
            if any(tensors.is_tensor(p) and p.requires_grad for _, p in sharing.parts(value)):
                raise Ungradable("gradients do not pass through a function of the check's")
            return wire.encode(value, lossy=True, instead=self._own_link)
        except Exception as error:
            self.refusal = self.refusal or (error if isinstance(error, Ungradable) else None)
            return wire.encode(raised(error))

    def _answer(self, call: Call) -> Any:
        link, *rest = wire.decode(call.arguments)
        if call.operation not in _OFFERED or link.kind != "callback":
            raise TypeError("only calls and public attributes reach the check")
        if call.operation == "getattr" and not is_public(rest[0]):
            raise AttributeError(rest[0])
        arguments, by_name = call.split(rest)
        return OPERATIONS[call.operation](self.objects[link.key], *arguments, **by_name)

    def _own_link(self, value: Any) -> Link | None:
        return self.link(value) if not wire.is_data(value) and _is_own(value) else None

    def _added(self, kind: str, value: Any) -> Link:
        self._links[id(value)] = link = Link(kind, len(self.objects))
        self.objects.append(value)
        return link


class Received:
    """The code's side."""

    def __init__(self) -> None:
        self.answer: Answer | None = None
        self._objects: dict[int | str, Any] = {}
        self._stream = io.BytesIO()
        self._unpickler = pickle.Unpickler(self._stream)

    def add_pickles(self, pickles: bytes) -> None:
        self._stream.seek(0)
        self._stream.truncate()
        self._stream.write(pickles)
        self._stream.seek(0)

    def get(self, link: Link) -> Any:
        if link.key not in self._objects:
            try:
                is_pickled = link.kind == "object"
                made = self._unpickler.load() if is_pickled else _Callback(link, self._ask)
            except (ImportError, pickle.UnpicklingError) as error:
                raise Unreadable(error) from None
            self._objects[link.key] = made
        return self._objects[link.key]

    def _ask(self, link: Link, operation: str, /, *arguments: Any, **by_name: Any) -> Any:
        assert self.answer
        values = [link, *arguments, *by_name.values()]
        encoded = wire.encode(values, lossy=True, instead=wire.links)
        value = wire.decode(self.answer(Call("", encoded, tuple(by_name), operation)), self.get)
        if isinstance(value, Raised):
            raise classes.exception(value.classes, value.message)
        return with_numpy_numbers(value)


class _Callback(wire.Proxy):
    __name__ = "callback"

    def __init__(self, link: Link, ask: Callable[..., Any]) -> None:
        self._link, self._ask = link, ask

    def __call__(self, /, *arguments: Any, **by_name: Any) -> Any:
        return self._ask(self._link, "apply", *arguments, **by_name)

    def __getattr__(self, name: str) -> Any:
        if not is_public(name):
            raise AttributeError(name)
        return self._ask(self._link, "getattr", name)

    def __getitem__(self, key: Any) -> Any:
        return self._ask(self._link, "getitem", key)

    def __contains__(self, item: Any) -> Any:
        return self._ask(self._link, "contains", item)

    def __len__(self) -> Any:
        return self._ask(self._link, "len")

    def __bool__(self) -> bool:
        return True

    def __deepcopy__(self, _: object) -> "_Callback":
        return self


class _LibraryPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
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


def _is_own(value: Any) -> bool:
    if issubclass(type(value), wire.Proxy):
        return True
    if inspect.ismethod(value):
        return _is_own(value.__self__)
    is_named = inspect.isfunction(value) or inspect.isclass(value)
    return not classes.is_library((value if is_named else type(value)).__module__)
