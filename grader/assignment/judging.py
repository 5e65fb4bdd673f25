"""The student's side of a case: each answer is put into the form of the reference's."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, NoReturn

from grader.authoring import CheckOptions
from grader.results import Status
from grader.scripts.remote import Remote
from grader.scripts.script import KindOf, Script, error_of, result_of
from grader.scripts.steps import Ask, Call, Reply
from grader.values import tables, tensors, wire
from grader.values.forms import (
    conform,
    differing_labels,
    differing_members,
    has_fields_of,
    matched_parts,
    stretched,
)
from grader.values.mismatch import Comparison, Mismatch, describe, instead, place
from grader.values.wire import Link, Opaque, Raised

_RECENT = 20  # steps, among which the one to blame is looked for


class Model(NamedTuple):
    """The reference's answer to a step."""

    value: Any
    is_exact: bool = True  # or else to one like it, with other arguments


@dataclass
class Failure:
    status: Status
    calls: list[tuple[Call, Reply]] = field(default_factory=list)  # of a script, all up to it
    message: str = ""  # the author's words
    mismatch: Mismatch | None = None
    returned: bool = False  # the mismatch is in the last call's result, not in a value made from it
    output: int | None = None  # and, of several outputs, in this one
    argument: Link | None = None  # or the mismatch is in what was left in this
    file: str = ""  # of a program's, that the check last read
    given: list[Any] = field(default_factory=list)  # what the check handed over, that is not data

    @property
    def is_in_a_script(self) -> bool:
        return any(call.key for call, _ in self.calls)

    @property
    def size(self) -> int:
        return sum(len(call.arguments) for call, _ in self.calls)

    @property
    def comparison(self) -> Comparison | None:
        return self.mismatch.comparison if self.mismatch else None

    @property
    def evidence(self) -> bytes | None:
        """The wrong value that the check refused, by which a mistake may be known."""
        return wire.encode(self.comparison.got, lossy=True) if self.comparison else None


class Judged(Script):
    """With no `model_for`, the answers are the reference's own."""

    may_lend = False

    def __init__(
        self,
        options: CheckOptions,
        ask: Ask,
        kind_of: KindOf,
        seed: bytes,
        model_for: Callable[[Call], Model | None] | None,
    ) -> None:
        super().__init__(ask, kind_of, seed, in_place=options.in_place)
        self.failure: Failure | None = None  # it stands, even if the check catches the error
        self.values: dict[int, Any] = {}  # by step, the very object that the check got
        self.models: dict[int, Model] = {}
        self.errors: dict[int, Exception] = {}  # by step, as raised in the check
        # Steps whose answers were let through in another form, so that the check may break.
        self.doubts: dict[int, Mismatch] = {}
        self.most_steps = sys.maxsize
        self.unused: list[Callable[[], NoReturn]] = []  # refusals of the last step's misfits
        self._options, self._model_for = options, model_for

    def failure_at(self, number: int, status: Status = Status.WRONG, **facts: Any) -> Failure:
        first = 0 if self.steps[number][0].key else number
        given = self.handing.exchange.objects
        return Failure(status, self.steps[first : number + 1], given=given, **facts)

    def argument_link(self, value: Any) -> Link | None:
        """If it is an argument that the code may change."""
        link = self._shared.link_of(value)
        return link if link and link.kind == "argument" else None

    def _failed(self, call: Call, reply: Reply) -> NoReturn:
        __tracebackhide__ = True
        number, model = len(self.steps) - 1, self._model(call)
        if reply.raised is None:
            assert reply.failure
            self._fail(self.failure_at(number, reply.failure), reply.message)
        if not reply.raised.classes and model and isinstance(model.value, Raised):
            reply = Reply(raised=Raised(model.value.classes, reply.raised.message))  # as in Octave
        self.errors[number] = error_of(reply)
        raise self.errors[number]

    def _taken(self, call: Call, reply: Reply) -> Any:
        __tracebackhide__ = True
        number, model, self.unused = len(self.steps) - 1, self._model(call), []
        got = result_of(call, reply.value)
        like = result_of(call, model.value) if model else None
        if number >= self.most_steps:
            text = f"This goes on for more than {self.most_steps} steps. Does it ever end?"
            self._fail(self.failure_at(number, Status.OUT_OF_TIME, message=text), text)
        if call.operation == "run" or isinstance(like, Raised | None) or self._options.exact:
            value = super()._taken(call, reply)
        else:
            self._take_changes(call, reply)
            value = self._formed(call, got, like, ())
        self.values[number] = value
        # Held for good, every attribute that was read would be watched for good.
        self.values.pop(number - _RECENT, None)
        return value

    def _model(self, call: Call) -> Model | None:
        if model := self._model_for and self._model_for(call):
            self.models[len(self.steps) - 1] = model
        return model or None

    def _formed(self, call: Call, got: Any, like: Any, trail: tuple[tuple[Any, Any], ...]) -> Any:
        """`trail` has each container of the reference's that holds this part, and its key there."""
        __tracebackhide__ = True
        number, path = len(self.steps) - 1, tuple(key for _, key in trail)
        if isinstance(got, Link):
            held = self._shared[got]
            if type(held) is not Remote or isinstance(like, Link | Opaque):
                return held
        if isinstance(like, Link):
            like = self._held(like)
        try:
            if got is None and like is not None and call.key:  # so that `is None` tells the truth
                self.doubts[number] = _placed(instead(None, describe(like)), trail)
                return None
            if isinstance(like, Opaque):
                classes = got.classes if isinstance(got, Opaque) else ()
                return self._remote(call, Opaque(like.type_name, classes), path)
            value = self._parts(call, got, like, trail)
        except Mismatch as error:
            output = path[0] if trail and isinstance(trail[0][0], tuple) else None
            mismatch = _placed(error, trail if output is None else trail[1:])
            refuse = partial(self._refuse, number, mismatch, output)
            if not (call.key or (trail and self._options.weight)):
                refuse()
            self.unused.append(refuse)
            value = _Misfit(refuse)
        return self._kept(call, value, path)

    def _parts(self, call: Call, got: Any, like: Any, trail: tuple[tuple[Any, Any], ...]) -> Any:
        __tracebackhide__ = True
        number, options = len(self.steps) - 1, self._options

        def formed(key: Any, part: Any) -> Any:
            return self._formed(call, part, like[key], (*trail, (like, key)))

        if isinstance(like, dict) and isinstance(got, dict) and options.weight:
            if got.keys() != like.keys():
                self.doubts[number] = _placed(differing_members(got, like, "key"), trail)
            parts = {key: formed(key, got[key]) for key in like if key in got}
            return type(like)(parts | {key: got[key] for key in got if key not in like})
        is_free = options.random or not self.models[number].is_exact
        if (
            call.key
            and isinstance(like, list)
            and isinstance(got, list | tuple)
            and not all(map(_is_single, like))
        ):
            if is_free or options.any_size:
                like = stretched(like, len(got))
            if len(got) == len(like):
                return [formed(key, part) for key, part in enumerate(got)]
        if has_fields_of(got, like):  # in their own order, since a link to a part holds its place
            like = type(got)([like[like._fields.index(name)] for name in got._fields])
        if isinstance(like, tuple):
            return type(like)([formed(key, part) for key, part in matched_parts(got, like)])
        value = conform(got, like, any_size=options.any_size or is_free)
        if not options.any_size and (doubt := _doubt(got, like, is_free)):
            self.doubts[number] = _placed(doubt, trail)
        return value

    def _held(self, link: Link) -> Any:
        """The model, where the reference gives back something that the check already has."""
        with suppress(KeyError):
            if type(held := self._shared[link]) is Remote:
                return held.__target__.kind
            if not issubclass(type(held), wire.Proxy):
                return held
        return Opaque("")

    def _refuse(self, number: int, mismatch: Mismatch, output: int | None) -> NoReturn:
        __tracebackhide__ = True
        (call, reply), model, options = self.steps[number], self.models[number], self._options
        # A check with no weight has no answer to show, and a free shape has no single one.
        if options.weight and model.is_exact and not (options.any_size or options.random):
            got, like = result_of(call, reply.value), result_of(call, model.value)
            if output is not None:
                order = got if has_fields_of(got, like) else like
                got, like = (dict(matched_parts(value, order))[output] for value in (got, like))
            mismatch.comparison = Comparison(got, like, 0, 0)
        failure = self.failure_at(number, mismatch=mismatch, returned=True, output=output)
        self._fail(failure, str(mismatch))

    def _fail(self, failure: Failure, message: str) -> NoReturn:
        __tracebackhide__ = True
        self.failure = self.failure or failure
        raise AssertionError(message) from None


def _is_single(value: Any) -> bool:
    return isinstance(value, int | float | str)


def _placed(mismatch: Mismatch, trail: tuple[tuple[Any, Any], ...]) -> Mismatch:
    mismatch.places += [place(container, key) for container, key in reversed(trail)]
    return mismatch


def _doubt(got: Any, like: Any, is_free: bool) -> Mismatch | None:
    """How an answer that is let through differs in form, if it does."""
    if tables.is_table(like) and tables.is_table(got):
        return differing_labels(conform(got, like), like)
    if tensors.is_tensor(like) and like.requires_grad and not getattr(got, "requires_grad", False):
        return Mismatch("has no gradient: it is cut off from what it was worked out from.")
    try:
        if is_free:
            conform(got, like)
    except Mismatch as mismatch:
        return mismatch
    return None


class _Misfit(wire.Proxy):
    """Stands for a result, or a part of one, that has the wrong form. It can be passed back to
    the student's code. Any other use of it fails the case."""

    def __init__(self, refuse: Callable[[], NoReturn]) -> None:
        self.refuse = refuse

    def __getattribute__(self, *_: object, **__: object) -> NoReturn:
        __tracebackhide__ = True
        refuse: Callable[[], NoReturn] = object.__getattribute__(self, "refuse")
        refuse()


_BINARY = "add and divmod floordiv matmul mod mul or pow sub truediv xor".split()  # noqa: SIM905
_OTHERS = """abs array bool call complex contains eq float format ge getitem gt hash index int
    invert iter le len lt ne neg next pos round setitem str""".split()  # noqa: SIM905
for _name in [*_OTHERS, *_BINARY, *(f"r{name}" for name in _BINARY)]:
    setattr(_Misfit, f"__{_name}__", _Misfit.__getattribute__)
