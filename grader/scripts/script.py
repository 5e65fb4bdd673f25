"""The side that asks: it turns what a check does into steps, and their replies into values."""

import hashlib
from collections.abc import Callable
from copy import deepcopy
from functools import cached_property, partial, reduce
from operator import getitem
from typing import Any, NoReturn

import numpy as np
from msgspec import msgpack, structs

from grader.scripts import paths
from grader.scripts.callbacks import Ungradable
from grader.scripts.handing import Handing
from grader.scripts.remote import Remote, Target
from grader.scripts.steps import COMPARISONS, Ask, Call, Kind, Reply
from grader.values import classes, gradients, sharing, tensors, wire
from grader.values.sharing import Shared
from grader.values.wire import Link, Opaque

KindOf = Callable[[str], Kind | None]
Path = tuple[Any, ...]
_COMPUTING = ("call", "apply", "with_weights")


class NeedsScript(BaseException):
    """The case does what calls that stand alone cannot. No check may catch this."""


class _Integer(int):
    """Small integers are all one object, so this one could not be told from the others."""


class Script:
    """The steps of one case, on one side. With no `seed`, each is a call that stands alone."""

    is_a_check = True  # and not a student's code, which uses a substitute
    may_lend = True  # its objects to another script, as callbacks

    def __init__(self, ask: Ask, kind_of: KindOf, seed: bytes, *, in_place: bool = False) -> None:
        self.steps: list[tuple[Call, Reply]] = []
        self.tracks = bool(seed)  # where each part of a result came from, in case it goes back
        self.looked_at = ""  # the file of a program's that was last read, if not what it printed
        self.on_name: Callable[[str], object] = id  # is told each name that is used
        self.on_arguments: Callable[[list[Any]], object] = id  # and those of each step
        self._ask, self._kind_of, self._key, self._in_place = ask, kind_of, seed, in_place
        self._seed = seed
        self._is_waiting = False
        self._is_look = self._gave_outputs = False  # of the last step
        self._inputs: dict[Link, Any] = {}  # the tensors among the arguments that want a gradient

    # These two are made when they are needed, which is seldom for calls that stand alone.
    @cached_property
    def handing(self) -> Handing:
        known = self._known if self.is_a_check else None
        return Handing(known, self._shared, in_place=self._in_place)

    @cached_property
    def _shared(self) -> Shared:
        return Shared()

    def named(self, name: str) -> Any:
        """What `student.name` is."""
        __tracebackhide__ = True
        self.on_name(name)
        kind = self._kind_of(name)
        if kind is Kind.EXCEPTION:
            return classes.own_exception(name)
        if kind is Kind.VARIABLE:
            return self.step(name, "read")
        return Remote(Target(Link("name", name), name, owner=name * (kind is Kind.CLASS)), self)

    def use(
        self,
        target: Target,
        operation: str,
        attribute: str,
        arguments: Path,
        by_name: dict[str, Any],
    ) -> Any:
        """What a Remote does for every use of it."""
        __tracebackhide__ = True
        if operation in COMPARISONS and any(map(self._is_foreign, arguments)):
            raise Ungradable(
                "objects of two sides cannot be compared. Compare their attributes or items"
            )
        if operation == "apply" and target.link.kind == "name":
            return self.step(target.function, "call", arguments[1:], by_name)
        function = target.function_for(attribute) if attribute else target.function
        attribute = target.attribute if operation == "apply" else attribute
        return self.step(function, operation, arguments, by_name, attribute)

    def step(
        self,
        function: str,
        operation: str,
        arguments: Path = (),
        by_name: dict[str, Any] | None = None,
        attribute: str = "",
    ) -> Any:
        __tracebackhide__ = True
        if self._is_waiting:
            raise Ungradable(
                "a callback may not use the side that calls it. Pass `student.f` itself"
            )
        if self._key:
            self._send_changes()
        elif operation != "call":
            raise NeedsScript
        values = [*arguments, *by_name.values()] if by_name else list(arguments)
        self.on_arguments(values)
        values = paths.marked(values)
        encoded = wire.encode(values, instead=self._link)
        if pickles := self.handing.pickles(len(self.steps)) if self._key else b"":
            encoded = wire.encode(values, instead=self._link)  # `w` is inside `SGD([w])`
        call = Call(function, encoded, tuple(by_name or ()), operation, attribute)
        if self._key:
            call = self._placed(call, pickles)
            self._share_arguments(call, values)
        self._is_waiting = True
        try:
            reply = self._ask(call, self.handing.exchange.answer if call.key else None)
        finally:
            self._is_waiting = False
            if call.hands_over:
                self.handing.end_step()
        self.steps.append((call, reply))
        if reply.failure:
            self._failed(call, reply)
        if self.tracks:
            self._is_look = call.is_look
            self._gave_outputs = operation == "call" and type(result_of(call, reply.value)) is tuple
        return self._taken(call, reply)

    def _failed(self, call: Call, reply: Reply) -> NoReturn:
        __tracebackhide__ = True
        raise error_of(reply)

    def _taken(self, call: Call, reply: Reply) -> Any:
        """The value that the check gets."""
        self._take_changes(call, reply)
        # A copy, since the reply is kept for feedback. Octave's come with no encoding.
        value = wire.decode(reply.encoded) if reply.encoded else deepcopy(reply.value)
        result = result_of(call, value)
        return self._with_remotes(call, result, ()) if self.tracks else result

    def _with_remotes(self, call: Call, value: Any, path: Path) -> Any:
        if isinstance(value, Link):
            return self._shared[value]
        if isinstance(value, Opaque):
            return self._remote(call, value, path)
        if isinstance(value, dict):
            parts = {k: self._with_remotes(call, part, (*path, k)) for k, part in value.items()}
            value = type(value)(parts)
        elif isinstance(value, list | tuple):
            items = [self._with_remotes(call, part, (*path, n)) for n, part in enumerate(value)]
            value = type(value)(items)
        return self._kept(call, value, path)

    def _remote(self, call: Call, kind: Opaque, path: Path) -> Remote:
        owner = kind.type_name * (self._kind_of(kind.type_name) is Kind.CLASS)
        attribute = call.attribute * (call.operation == "getattr")
        link = self._in_script(Link("result", call.number, path))
        remote = Remote(Target(link, call.function, kind, owner, attribute), self)
        self._shared.add(remote, link, is_watched=False)
        return remote

    def _kept(self, call: Call, value: Any, path: Path) -> Any:
        """It may be passed back, and must then be the very object that the code made."""
        if not self.tracks:
            return value
        is_output = len(path) == 1 and self._gave_outputs
        if is_output and type(value) is int:  # one of several, so it may be a cache
            value = _Integer(value)
        is_object = issubclass(type(value), wire.Proxy) or (isinstance(value, tuple) and value)
        if not (
            is_object
            or sharing.is_mutable(value)
            or (is_output and type(value) in (_Integer, float))
        ):
            return value
        link = Link("result", call.number if call.key else len(self.steps), path)
        is_computed = call.operation in _COMPUTING
        if is_computed and tensors.is_tensor(value) and value.requires_grad:
            backward = partial(self._backward, self._in_script(link), list(self._inputs))
            value = gradients.connected(value, list(self._inputs.values()), backward)
        # What is read from an object is still part of it, so a change to that is passed on.
        self._shared.add(value, link, is_watched=self._in_place or self._is_look)
        return value

    def _backward(self, result: Link, inputs: list[Link], gradient: Any) -> Any:
        arguments = self._at(result), gradient, list(map(self._at, inputs))
        return self.step(self._function_at(result), "backward", arguments)

    def _link(self, value: Any) -> Link | None:
        """What goes over in place of a part of an argument, if anything does."""
        if not self.tracks and type(value) in (np.ndarray, list, float):
            return None
        if type(value) is Remote:
            if not self._is_foreign(value):
                return self._in_script(value.__target__.link)
            if not value.__script__.may_lend:
                raise Ungradable("an object of the student's cannot be given to the reference")
        elif link := self._shared.link_of(value):
            return self._in_script(link)
        elif wire.is_data(value) or hasattr(type(value), "toarray") or type(value) is Opaque:
            return None
        if not self._key:
            raise NeedsScript
        return self.handing.link(value)

    def _known(self, value: Any) -> Link | None:
        """A part of a library's object that is the code's own: it must not get a copy of that."""
        if type(value) is Remote:
            return None if self._is_foreign(value) else value.__target__.link
        return self._shared.link_of(value) if sharing.is_mutable(value) else None

    def _in_script(self, link: Link) -> Link:
        if not self._key:
            raise NeedsScript
        return link

    def _is_foreign(self, value: Any) -> bool:
        return type(value) is Remote and value.__script__ is not self

    def _placed(self, call: Call, pickles: bytes) -> Call:
        self._key = hashlib.blake2b(self._key + msgpack.encode(call), digest_size=16).digest()
        return structs.replace(
            call,
            key=self._key,
            seed=self._seed,
            number=len(self.steps),
            in_place=self._in_place,
            hands_over=bool(self.handing.exchange.objects),
            pickles=pickles,
        )

    def _share_arguments(self, call: Call, values: list[Any]) -> None:
        if call.operation == "with_weights":  # which brings all that its result depends on
            self._inputs = {}
        for path in sharing.paths_in(call.arguments):
            link = Link("argument", call.number, path)
            part: Any = reduce(getitem, path, values)
            if tensors.is_tensor(part) and part.requires_grad and call.operation in _COMPUTING:
                self._inputs[link] = part
            if self._in_place:
                self._shared.add(part, link, is_watched=True)

    def _send_changes(self) -> None:
        # Copies, which go over by value, where the objects themselves would go as links.
        changes = [(link, sharing.copied(v), keys) for link, v, keys in self._shared.changes()]
        for link, value, keys in changes:
            step, remote = partial(self.step, self._function_at(link)), self._at(link)
            if not isinstance(value, dict):
                step("assign", (remote, value))
            for key in keys:
                if key in value:
                    step("setitem", (remote, key, value[key]))
                else:
                    step("delitem", (remote, key))
        self._shared.forget_unused()

    def _take_changes(self, call: Call, reply: Reply) -> None:
        if not (call.in_place and reply.value[1]):
            return
        for (kind, key, *path), encoded in reply.value[1].items():
            if kind == "file":
                if self.handing.folder:
                    self.handing.folder.write(key, wire.decode(encoded))
            elif sharing.is_mutable(held := self._shared[Link(kind, key, tuple(path))]):
                sharing.assign(held, wire.decode(encoded, self._shared.__getitem__))
        self._shared.settle()

    def _at(self, link: Link) -> Remote:
        return Remote(Target(link, ""), self)

    def _function_at(self, link: Link) -> str:
        return self.steps[int(link.key)][0].function


class Side:
    """`student` or `reference`, as a check sees it."""

    def __init__(self, script: Script) -> None:
        self.__script__ = script

    def __getattr__(self, name: str) -> Any:
        __tracebackhide__ = True
        if name.startswith(("__", "_repr_")):  # Hypothesis asks how to print us
            raise AttributeError(name)
        return self.__script__.named(name)


def result_of(call: Call, value: Any) -> Any:
    """Without the changed arguments."""
    return value[0] if call.in_place and type(value) is tuple else value


def error_of(reply: Reply) -> Exception:
    if reply.raised is None:
        return RuntimeError(reply.message)
    error = classes.exception(reply.raised.classes, reply.raised.message)
    return error.with_traceback(reply.cause.__traceback__ if reply.cause else None)
