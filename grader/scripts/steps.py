"""One step of a script, and what it comes to."""

import builtins
import copy
import operator
from collections.abc import Callable
from enum import StrEnum
from typing import Any, Protocol

import numpy as np
from msgspec import Struct

from grader.results import Status
from grader.values import gradients, sharing, tensors, wire
from grader.values.wire import Raised


class Kind(StrEnum):
    """What a name in the code is."""

    FUNCTION = "function"
    CLASS = "class"
    METHOD = "method"
    VARIABLE = "variable"
    PROGRAM = "program"
    EXCEPTION = "exception"


class Call(Struct, frozen=True, array_like=True, omit_defaults=True, cache_hash=True, gc=False):
    """With no `key` it stands alone: it is made once, and its reply serves every case."""

    function: str  # whose code it runs: "mean", "KNN.fit", "tree.py"
    arguments: bytes  # a list, in wire form
    keywords: tuple[str, ...] = ()  # the names of the last arguments
    # One of OPERATIONS, or else of `function` itself: "call", "read" a variable, "run" a program,
    # or "watch", which is a call that tells which arguments it has changed.
    operation: str = "call"
    attribute: str = ""  # that is read or set, or is the method that is called
    key: bytes = b""  # a hash of its script, as far as this step
    seed: bytes = b""  # of its script
    number: int = 0  # in its script
    in_place: bool = False  # the reply is the result, and the arguments that have changed
    hands_over: bool = False  # by now, the script has given the code something that is not data
    pickles: bytes = b""  # of the libraries' objects that the check hands over

    @property
    def is_by_name(self) -> bool:
        return self.operation not in OPERATIONS

    @property
    def is_look(self) -> bool:
        """Whether it only looks into an object, as `model.W` or `model.parameters()` does."""
        if self.operation == "apply":
            return len(wire.decode(self.arguments)) == 1
        return self.operation in ("getattr", "getitem", "next")

    def is_of(self, name: str) -> bool:
        """A class answers for its methods."""
        is_method = self.operation != "run" and self.function.startswith(f"{name}.")
        return is_method or self.function == name

    def split(self, arguments: list[Any]) -> tuple[list[Any], dict[str, Any]]:
        """The decoded arguments: those by position, and those by keyword."""
        count = len(arguments) - len(self.keywords)
        return arguments[:count], dict(zip(self.keywords, arguments[count:], strict=True))


class Reply(Struct, frozen=True):
    """What one step came to."""

    value: Any = None
    failure: Status | None = None
    message: str = ""  # of a failure: what happened, with the student's own lines
    printed: str = ""
    encoded: bytes = b""  # the value in `wire` form, where it came that way
    changed: list[int] = []  # the positions of the arguments that the call changed
    from_numpy: bool = False  # which `wire` does not tell of a truth value
    raised: Raised | None = None  # a failure that a check may expect, and catch
    forbidden: dict[str, str] = {}  # what it called that some question forbids, and where
    cause: BaseException | None = None  # the exception itself, where the code is in this process


def reply_from(answer: bytes) -> Reply:
    """`answer` is a value or a Raised, in wire form."""
    if isinstance(value := wire.decode(answer), Raised):
        return Reply(None, Status.RAISED, value.message, raised=value)
    return Reply(value, encoded=answer)


def answer_in(reply: Reply) -> bytes:
    return wire.encode(reply.raised or Raised((), "")) if reply.failure else reply.encoded


class Answer(Protocol):
    """Answers what is asked of a callback, with a value or a Raised in wire form. Meanwhile, it
    can ask in turn through `back`, to use the objects that it was given."""

    def __call__(self, call: Call, back: "Answer | None", /) -> bytes: ...


Ask = Callable[[Call, Answer | None], Reply]

SYMBOLS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "matmul": "@",
    "and": "&",
    "or": "|",
    "xor": "^",
}
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
OPERATORS = [*SYMBOLS, *COMPARISONS, "neg", "contains", "getitem", "setitem", "delitem"]
BUILT_IN = ["abs", "bool", "float", "int", "iter", "len", "next", "repr", "str"]
OF_ATTRIBUTES = ["getattr", "setattr", "delattr"]
OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(builtins, name) for name in [*BUILT_IN, *OF_ATTRIBUTES, "isinstance"]},
    **{name: getattr(operator, f"__{name}__") for name in OPERATORS},
    "apply": operator.call,
    "array": np.asarray,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "assign": sharing.assign,
    "backward": gradients.backward,
    "with_weights": tensors.with_weights,
}
