"""Running one check on one case: the `student` and `reference` that its body sees."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn

from grader.assignment.suite import Call
from grader.authoring import AnyFunction, CheckOptions
from grader.languages.adapter import Reply
from grader.results import Status
from grader.values import wire
from grader.values.compare import Comparison, Mismatch, conform

Body = Callable[..., object]
Ask = Callable[[Call], Reply]
Truth = Callable[[Call], Any]


@dataclass
class Failure:
    status: Status
    calls: list[tuple[Call, Reply]] = field(default_factory=list)
    message: str = ""  # the author's words
    mismatch: Mismatch | None = None
    returned: bool = False  # the mismatch is in what the call returned, not in a value made from it
    output: int | None = None  # and, of several outputs, in this one

    @property
    def size(self) -> int:
        return sum(len(arguments) for (_, arguments), _ in self.calls)

    @property
    def comparison(self) -> Comparison | None:
        return self.mismatch.comparison if self.mismatch else None


class Functions:
    """Turns `functions.f(x, y)` into `handle(("f", encoded arguments))`."""

    def __init__(self, handle: Truth) -> None:
        self._handle = handle

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith(("__", "_repr_")):  # Hypothesis asks how to print us
            raise AttributeError(name)
        return partial(self._call, name)

    def _call(self, name: str, /, *arguments: Any, **by_name: Any) -> Any:
        __tracebackhide__ = True
        if by_name:
            raise TypeError(f"pass {name} its arguments by position: students may rename them")
        return self._handle((name, wire.encode(list(arguments))))


class CaseRun:
    """`truth` gives the reference's answers, whose form the student's must have."""

    def __init__(self, options: CheckOptions, ask: Ask, truth: Truth) -> None:
        self.calls: list[tuple[Call, Reply]] = []
        self._options, self._ask, self._truth = options, ask, truth
        self._values: list[Any] = []  # for each call, the very object that the check got
        self._failure: Failure | None = None  # it stands, even if the check catches the error

    def student(self, call: Call) -> Any:
        __tracebackhide__ = True
        like, reply = self._truth(call), self._ask(call)
        self.calls.append((call, reply))
        self._values.append(None)
        if reply.failure:
            self._fail(Failure(reply.failure, [(call, reply)]), reply.message)

        def refuse(mismatch: Mismatch) -> NoReturn:
            # A check of form has no answer to show, and a free shape has no single one.
            if self._options.weight and not self._options.any_size:
                mismatch.comparison = Comparison(reply.value, like, 0, 0)
            self._fail(Failure(Status.WRONG, [(call, reply)], "", mismatch, True), str(mismatch))

        def misfit(mismatch: Mismatch) -> Any:
            return _Misfit(partial(refuse, mismatch)) if self._options.weight else refuse(mismatch)

        try:
            value = conform(reply.value, like, any_size=self._options.any_size, misfit=misfit)
        except Mismatch as mismatch:
            refuse(mismatch)
        self._values[-1] = value
        return value

    def run(self, body: Body, values: bytes) -> Failure | None:
        """None if the case passes. An error of the check's own is raised."""
        try:
            student, reference = Functions(self.student), Functions(self._truth)
            body(student=student, reference=reference, **wire.decode(values))
        except Mismatch as mismatch:
            return self._failure or self._located(mismatch)
        except BaseException as error:
            # Told by name, so that a student's self-check need import neither library.
            kind = type(error).__name__
            if isinstance(error, AssertionError) or kind == "Failed":  # pytest.fail
                return self._failure or Failure(Status.WRONG, self.calls, str(error).strip())
            if kind != "UnsatisfiedAssumption" and not self._failure:  # hypothesis.assume
                raise
        return self._failure

    def _fail(self, failure: Failure, message: str) -> NoReturn:
        __tracebackhide__ = True
        self._failure = self._failure or failure
        raise AssertionError(message) from None

    def _located(self, mismatch: Mismatch) -> Failure:
        """One call shows it, if `expect` refused what that call returned, and wanted its answer."""
        comparison = mismatch.comparison
        assert comparison
        # Where several answers are right, the check may want another than the reference's.
        is_free = self._options.ties and len(self.calls) == 1
        for made, value in zip(self.calls[::-1], self._values[::-1], strict=True):
            for output, part, right in _outputs(value, self._truth(made[0])):
                if part is comparison.got and (is_free or comparison.accepts(right)):
                    why = mismatch.why * (len(self.calls) == 1)  # or it speaks of the others
                    return Failure(Status.WRONG, [made], why, mismatch, True, output)
        return Failure(Status.WRONG, self.calls, mismatch.why, mismatch)


def _outputs(value: Any, right: Any) -> Iterator[tuple[int | None, Any, Any]]:
    yield None, value, right
    if isinstance(value, tuple):
        yield from zip(range(len(value)), value, right, strict=True)


class _Misfit:
    """Stands for one output of several that has the wrong form. Any use of it fails the case."""

    def __init__(self, refuse: Callable[[], NoReturn]) -> None:
        self.refuse = refuse

    def __getattribute__(self, *_: object, **__: object) -> NoReturn:
        __tracebackhide__ = True
        refuse: Callable[[], NoReturn] = object.__getattribute__(self, "refuse")
        refuse()


_BINARY = "add and divmod floordiv matmul mod mul or pow sub truediv xor".split()  # noqa: SIM905
_OTHERS = """abs array bool complex contains eq float format ge getitem gt hash index int invert
    iter le len lt ne neg pos round setitem str""".split()  # noqa: SIM905
for _name in [*_OTHERS, *_BINARY, *(f"r{name}" for name in _BINARY)]:
    setattr(_Misfit, f"__{_name}__", _Misfit.__getattribute__)


def body_of(test: Any) -> Body:
    """A check without its Hypothesis wrapper, taking `student`, `reference` and a case."""
    inner: Body = test.hypothesis.inner_test if hasattr(test, "hypothesis") else test
    if "reference" in inspect.signature(inner).parameters:
        return inner
    return lambda reference, **rest: inner(**rest)


def reply_of(function: AnyFunction, arguments: bytes) -> Reply:
    """What a function of the author's, such as a known mistake, would reply as a student's."""
    try:
        encoded = wire.encode(function(*wire.decode(arguments)), lossy=True)
    except Exception as error:
        return Reply(None, Status.RAISED, f"{type(error).__name__}: {error}")
    return Reply(wire.decode(encoded), encoded=encoded)
