"""A function or an object that is handed over stays with its owner, and is called back."""

import copy
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType, MethodWrapperType
from typing import Any, NoReturn

import numpy as np

from grader.scripts import paths
from grader.scripts.attributes import Read, UndoableChanges
from grader.scripts.copies import Writer, extends_a_library, is_own
from grader.scripts.steps import COMPARISONS, OPERATIONS, Answer, Call
from grader.values import classes, sharing, tensors, wire
from grader.values.sharing import is_public
from grader.values.wire import Link, Raised

_PASSED_ON = [*COMPARISONS, "bool", "contains", "getitem", "iter", "len", "next"]
_INTERNED_ITEMS = 30
_MAKING = ("apply", "copy", "deepcopy")


class Ungradable(TypeError):
    """The check does something that cannot be graded faithfully."""


class Exchange:
    """One side's end. Whatever the other side asks of it is not trusted.

    In a link, a "callback" is the sender's, and one that is "returned" is the receiver's.
    """

    def __init__(self) -> None:
        self.objects: list[Any] = []  # that this side has handed over
        self.other: Answer | None = None  # the way to the other side, while it is listening
        self.changes = UndoableChanges()  # that the other side has made to them
        self.refusal: Ungradable | None = None
        self._links: dict[int, Link] = {}  # by id
        self._made: set[int] = set()  # the ids of those that were made for the other side
        self._received: dict[int | str, _Callback] = {}
        self._read: dict[tuple[int, str], Read] = {}

    def link(self, value: Any, copies: Writer | None = None) -> Link:
        """With `copies`, what a library has made is written there instead."""
        if id(value) not in self._links:
            is_copied = copies and _written(copies, len(self.objects), value)
            self._links[id(value)] = Link("object" if is_copied else "callback", len(self.objects))
            # Feedback shows a generator as it is now, and the check may go on drawing from it.
            is_generator = is_copied and type(value) is np.random.Generator
            self.objects.append(copy.deepcopy(value) if is_generator else value)
        return self._links[id(value)]

    def follow(self, link: Link) -> Any:
        if link.kind == "returned":
            if not self._is_lent(value := self.objects[int(link.key)]):
                raise LookupError("it was not lent")
            return value
        if link.key not in self._received:
            self._received[link.key] = callback = _Callback(self)
            self._links[id(callback)] = Link("returned", link.key)
        return self._received[link.key]

    def answer(self, call: Call, back: Answer | None) -> bytes:
        before, self.other = self.other, back
        try:
            target, *rest = interned(wire.decode(call.arguments, self.follow))
            value, first = self._answer(call, target, rest), len(self.objects)
            if text := paths.unreachable(value):
                self.refusal = self.refusal or Ungradable(paths.UNREACHABLE.format(text))
            encoded = self._encoded(value)
            if call.operation in _MAKING or id(target) in self._made:
                self._made.update(map(id, self.objects[first:]))
            return encoded
        except Exception as error:
            self.refusal = self.refusal or (error if isinstance(error, Ungradable) else None)
            return wire.encode(raised(error))
        finally:
            self.other = before

    def ask(self, operation: str, /, *arguments: Any, **by_name: Any) -> Any:
        if self.other is None:
            raise Ungradable("what a callback is given can be used only while that callback runs")
        if operation != "assign":
            self.send_changes()
        call = Call("", self._encoded([*arguments, *by_name.values()]), tuple(by_name), operation)
        value = wire.decode(self.other(call, self.answer), self.follow)
        if isinstance(value, Raised):
            raise classes.exception(value.classes, value.message)
        for _, part in sharing.parts(value):
            if tensors.is_tensor(part) and part.requires_grad:
                part.register_hook(_refuse_gradient)
        return with_numpy_numbers(interned(value))

    def read(self, owner: "_Callback", name: str) -> Any:
        value, key = self.ask("getattr", owner, name), (id(owner), name)
        if not sharing.is_mutable(value):
            return value
        earlier = self._read.get(key)
        if not (earlier and self._encoded(earlier.value) == self._encoded(value)):
            self._read[key] = Read(owner, name, value)
        return self._read[key].value

    def send_changes(self) -> None:
        for key, read in [*self._read.items()]:
            if read.has_changed():
                self.ask("assign", read.owner, read.name, read.value)
            if not read.is_held():
                self._read.pop(key, None)

    def _answer(self, call: Call, target: Any, rest: list[Any]) -> Any:
        if not self._is_lent(target):
            raise TypeError("only what was handed over can be used")
        match call.operation, rest:
            case "apply", _:
                arguments, by_name = call.split(rest)
                return target(*arguments, **by_name)
            case (("getattr" | "setattr" | "assign"), [name, *_]) if not is_public(name):
                raise AttributeError(name)
            case (("setattr" | "assign"), _) if issubclass(type(target), type | FunctionType):
                raise TypeError("it cannot be changed")  # the next student gets the same one
            case (("setattr" | "assign"), [name, value]):
                if id(target) not in self._made:
                    self.changes.note(target, call.operation, name)
                if call.operation == "setattr":
                    return setattr(target, name, value)
                return sharing.assign(getattr(target, name), value)
            case "vars", []:
                return {name: value for name, value in vars(target).items() if is_public(name)}
            case (("hash" | "repr" | "str"), []):
                return _summary(call.operation, target, self._links[id(target)].key)
            case operation, _ if operation in ("getattr", "copy", "deepcopy", *_PASSED_ON):
                return OPERATIONS[operation](target, *rest)
        raise TypeError("only calls and public attributes reach the other side")

    def _is_lent(self, value: Any) -> bool:
        return id(value) in self._links and self._links[id(value)].kind == "callback"

    def _encoded(self, value: Any) -> bytes:
        """A library's object is not lent out, since it could lead to anything."""

        def instead(part: Any) -> Link | None:
            if issubclass(type(part), wire.Proxy | Iterator):
                return self.link(part)
            is_ours = type(part).__module__.startswith("grader.")  # as `reference` is
            return self.link(part) if is_own(part) and not (is_ours or wire.is_data(part)) else None

        return wire.encode(value, lossy=True, instead=instead)


class _Callback(wire.Proxy):
    """A private attribute that is set on it is kept here."""

    __slots__ = ("__exchange__", "__kept__")
    __exchange__: Exchange
    __kept__: dict[str, Any]
    __name__ = "callback"

    def __init__(self, exchange: Exchange) -> None:
        object.__setattr__(self, "__exchange__", exchange)
        object.__setattr__(self, "__kept__", {})

    def __call__(self, /, *arguments: Any, **by_name: Any) -> Any:
        return self.__exchange__.ask("apply", self, *arguments, **by_name)

    def __getattr__(self, name: str) -> Any:
        if name in self.__kept__:
            return self.__kept__[name]
        if name == "__dict__":
            with suppress(TypeError):  # it has none
                return self.__exchange__.ask("vars", self) | self.__kept__
        if not is_public(name):
            raise AttributeError(name)
        return self.__exchange__.read(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if is_public(name):
            self.__exchange__.ask("setattr", self, name, value)
        else:
            self.__kept__[name] = value

    def __deepcopy__(self, _: object) -> Any:
        return self.__exchange__.ask("deepcopy", self)


def _pass_on(operation: str) -> None:
    def method(self: _Callback, *others: Any) -> Any:
        # A check may keep what its callback was given, to count them or to show them.
        if self.__exchange__.other is None and operation in ("eq", "ne", "hash", "repr", "str"):
            return getattr(object, f"__{operation}__")(self, *others)
        return self.__exchange__.ask(operation, self, *others)

    setattr(_Callback, f"__{operation}__", method)


for _name in [*_PASSED_ON, "copy", "hash", "repr", "str"]:
    _pass_on(_name)


def _summary(operation: str, target: Any, number: int | str) -> int | str:
    """With nothing private in it, and no address, which would differ from run to run."""
    if operation == "hash":
        by_address = isinstance(target.__hash__, MethodWrapperType)
        return int(number) if by_address else hash(target)
    text: str = OPERATIONS[operation](target)
    is_plain = not re.search(r" at 0x|\b_\w*=", text)  # as a dataclass shows a private field
    return text if is_plain else f"<{type(target).__name__} {number}>"


def _written(copies: Writer, key: int, value: Any) -> bool:
    if is_own(value) and not extends_a_library(value):
        return False
    try:
        copies.write(key, value)
    except Exception as error:
        if (callable(value) or isinstance(value, Iterator)) and not extends_a_library(value):
            return False
        raise Ungradable(f"a {type(value).__name__} cannot be handed over: {error}") from None
    return True


def _refuse_gradient(_: object) -> NoReturn:
    raise Ungradable("gradients do not pass through a function of the check's")


def raised(error: BaseException) -> Raised:
    return Raised(classes.names_of(type(error)), str(error)[:500].encode(errors="replace").decode())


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
