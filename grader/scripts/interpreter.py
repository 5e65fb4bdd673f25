"""Carrying out steps, in the process that holds the code and its objects."""

from collections.abc import Callable, Container, Iterator
from functools import partial, reduce
from operator import getitem
from types import FunctionType
from typing import Any

from msgspec import Struct

from grader.scripts import paths, programs
from grader.scripts.callbacks import Exchange, interned
from grader.scripts.chance import Chance
from grader.scripts.copies import Reader
from grader.scripts.steps import OPERATIONS, Answer, Call
from grader.values import classes, sharing, wire
from grader.values.sharing import Shared
from grader.values.wire import Link, Opaque


class Done(Struct):
    arguments: list[Any]
    value: Any
    encoded: bytes  # what goes back

    def changed(self, call: Call) -> list[int]:
        """The positions of the arguments that a call which stands alone has changed."""
        if call.key or wire.encode(self.arguments, lossy=True) == call.arguments:
            return []
        sent = partial(wire.encode, lossy=True)
        pairs = enumerate(zip(self.arguments, wire.decode(call.arguments), strict=True))
        return [n for n, (now, was) in pairs if sent(now) != sent(was)]


class Interpreter:
    """`find` gives what a name stands for, and for a program, a function that runs it.

    A `zip` or a generator will do for a list, unless it is of a function whose result the checks
    step through: those are `iterated`. The reference's answer is `exact`, since it decides whether
    the case needs a script.
    """

    def __init__(
        self,
        find: Callable[[str], Any],
        *,
        exact: bool = False,
        iterated: Container[str] | None = None,
    ) -> None:
        self._find, self._exact, self._iterated = find, exact, iterated
        self._script: _Objects | None = None

    def perform(self, call: Call, answer: Answer | None) -> Done:
        """Raises what the code raises."""
        if not call.key:
            arguments = interned(wire.decode(call.arguments))
            value, is_instance = self._value(call, arguments)
            if self._exact:
                kept = wire.opaque(value) if is_instance else value
                return Done(arguments, value, _encoded(kept, {}))
            return Done(arguments, value, wire.encode(value, lossy=True))
        # Its first steps may have been a program's, in another process.
        if not (call.number and self._script and self._script.seed == call.seed):
            self._script = _Objects(call.seed, self._find)
        with self._script.chance:
            arguments = self._script.arguments(call, answer)
            value, is_instance = self._value(call, arguments)
            is_listed = self._iterated is not None and call.function not in self._iterated
            if (
                is_listed
                and issubclass(type(value), Iterator)
                and not (is_instance or issubclass(type(value), wire.Proxy))
            ):
                value = wire.listed(value)
            return Done(arguments, value, self._script.outcome(call, value, is_instance))

    def _value(self, call: Call, arguments: list[Any]) -> tuple[Any, bool]:
        """With whether a class was called, which makes an object even if it is a kind of dict."""
        if call.operation == "call" and not call.keywords:  # the commonest, so it comes first
            target = self._find(call.function)
            return target(*arguments), type(target) is not FunctionType and _makes_objects(target)
        target = self._find(call.function) if call.is_by_name else OPERATIONS[call.operation]
        if call.operation == "read":
            return target, False
        if call.operation == "run":
            return programs.run(target, *arguments), False
        by_position, by_name = call.split(arguments)
        is_class = call.is_by_name and _makes_objects(target)
        return target(*by_position, **by_name), is_class


class _Objects:
    """All that one script has made, or been given."""

    def __init__(self, seed: bytes, find: Callable[[str], Any]) -> None:
        self.seed, self.chance, self._find = seed, Chance(seed), find
        self._made: dict[tuple[str, int | str], Any] = {}  # by a link's kind and key
        self._exchange, self._shared = Exchange(), Shared()
        self._copies = Reader(self._follow)
        self._folder: paths.Folder | None = None
        self._links: dict[int, Link] = {}  # by id, of the results that are not data

    def arguments(self, call: Call, answer: Answer | None) -> list[Any]:
        self._exchange.other = answer
        first = len(self._copies.parts)
        self._copies.read(call.pickles)
        for number, part in enumerate(self._copies.parts[first:] * call.in_place, first):
            self._shared.add(part, Link("inside", call.number, (number,)), is_watched=True)

        def follow(link: Link) -> Any:
            value = self._follow(link)
            if call.in_place and link.kind == "result" and sharing.is_mutable(value):
                self._shared.add(value, link, is_watched=True)
            return value

        arguments: list[Any] = interned(wire.decode(call.arguments, follow))
        self._made["argument", call.number] = arguments
        for path in sharing.paths_in(call.arguments) if call.in_place else ():
            link = Link("argument", call.number, path)
            self._shared.add(self._follow(link), link, is_watched=True)
        return arguments

    def outcome(self, call: Call, value: Any, is_instance: bool) -> bytes:
        self._exchange.send_changes()
        self._made["result", call.number] = value
        if link := self._links.get(id(value)) or self._shared.link_of(value):
            value = link
        elif is_instance or _is_object(value):
            self._links[id(value)] = Link("result", call.number)
            value = wire.opaque(value)
        elif call.in_place and call.is_look and sharing.is_mutable(value):
            self._shared.add(value, Link("result", call.number), is_watched=True)
        if not call.in_place:
            return _encoded(value, self._links)
        changes = {
            (link.kind, link.key, *link.path): self._shared.encoded(changed)
            for link, changed, _ in self._shared.changes()
        }
        for name, content in self._folder.changes().items() if self._folder else ():
            changes["file", name] = wire.encode(content)
        return _encoded((value, changes), self._links)

    def _follow(self, link: Link) -> Any:
        if link.kind == "name":
            return self._find(str(link.key))
        if link.kind in ("callback", "returned"):
            return self._exchange.follow(link)
        if link.kind == "file":
            self._folder = self._folder or paths.Folder()
            return self._folder.follow(link)
        if link.kind == "object":
            return self._copies.objects[link.key]
        if link.kind == "inside":
            return self._copies.parts[link.path[0]]
        return reduce(getitem, link.path, self._made[link.kind, link.key])


def _makes_objects(target: Any) -> bool:
    return issubclass(type(target), type) and not issubclass(target, tuple)


def _is_object(value: Any) -> bool:
    """Whether there is more to it than an array or a list could hold."""
    if issubclass(type(value), wire.Proxy):
        return True
    if isinstance(value, set | frozenset):  # no path leads to an object in a set
        return any(map(_is_object, value))
    if isinstance(value, dict):  # SciPy's results, and others, have attributes too
        return hasattr(type(value), "__getattr__")
    if type(value) in (Link, Opaque) or wire.is_data(value):
        return False
    is_active = callable(value) or isinstance(value, Iterator)
    return is_active or not classes.is_library(type(value).__module__)


def _encoded(value: Any, known: dict[int, Link]) -> bytes:
    def instead(part: Any) -> Link | Opaque | None:
        return known.get(id(part)) or (wire.opaque(part) if _is_object(part) else wire.links(part))

    return wire.encode(value, lossy=True, instead=instead)
