"""Running one check on one case: the `student` and `reference` that its body sees."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from grader.assignment.suite import Call
from grader.authoring import Options
from grader.languages.adapter import Reply
from grader.results import Status
from grader.values import wire
from grader.values.compare import Mismatch, conform

Body = Callable[..., object]
Ask = Callable[[Call], Reply]
Answer = Callable[[Call], Any]


@dataclass
class Failure:
    status: Status
    reason: str
    calls: list[tuple[Call, Reply]] = field(default_factory=list)
    shown: tuple[Any, Any] | None = None  # (expected, got)

    @property
    def size(self) -> int:
        return sum(len(arguments) for (_, arguments), _ in self.calls)


class Unanswered(AssertionError):
    """The student's function gave no value."""


class Functions:
    """Turns `functions.f(x, y)` into `handle(("f", encoded arguments))`."""

    def __init__(self, handle: Answer) -> None:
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


class Trial:
    """`truth` gives the reference's answers, whose form the student's must have."""

    def __init__(self, options: Options, ask: Ask, truth: Answer) -> None:
        self.calls: list[tuple[Call, Reply]] = []
        self._options, self._ask, self._truth = options, ask, truth

    def student(self, call: Call) -> Any:
        __tracebackhide__ = True
        like = self._truth(call)
        reply = self._ask(call)
        self.calls.append((call, reply))
        if reply.failure:
            raise Unanswered(reply.message)
        try:
            return conform(reply.value, like, any_size=self._options.any_size)
        except Mismatch as mismatch:
            # A check of form has no answer to show, and a free shape has no single one.
            if self._options.weight and not self._options.any_size:
                mismatch.shown = like, reply.value
            raise

    def run(self, body: Body, values: bytes, reference: Answer | None = None) -> Failure | None:
        """None if the case passes. An error of the check's own is raised."""
        try:
            body(
                student=Functions(self.student),
                reference=Functions(reference or self._truth),
                **wire.decode(values),
            )
        except Unanswered:
            reply = self.calls[-1][1]
            return Failure(reply.failure or Status.RAISED, reply.message, self.calls[-1:])
        except Mismatch as mismatch:
            return Failure(Status.WRONG, mismatch.reason, self.calls, mismatch.shown)
        except AssertionError as error:
            return Failure(Status.WRONG, str(error).strip(), self.calls)
        except BaseException as error:
            # Told by name, so that a student's self-check need import neither library.
            if type(error).__name__ == "Failed":  # pytest.fail
                return Failure(Status.WRONG, str(error), self.calls)
            if type(error).__name__ != "UnsatisfiedAssumption":  # hypothesis.assume
                raise
        return None


def body_of(test: Any) -> Body:
    """A check without its Hypothesis wrapper, taking `student`, `reference` and a case."""
    inner: Body = test.hypothesis.inner_test if hasattr(test, "hypothesis") else test
    if "reference" in inspect.signature(inner).parameters:
        return inner
    return lambda reference, **rest: inner(**rest)
