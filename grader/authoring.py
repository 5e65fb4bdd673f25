"""The decorators with which an author marks checks and known mistakes."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec import Struct

AnyFunction = Callable[..., Any]
F = TypeVar("F", bound=AnyFunction)


class CheckOptions(Struct, frozen=True):
    question: str
    weight: float
    hidden: bool
    public: bool
    ties: bool
    any_size: bool


def check(
    question: str,
    *,
    weight: float = 1,
    hidden: bool = False,
    public: bool = False,
    ties: bool = False,
    any_size: bool = False,
) -> Callable[[F], F]:
    """Mark a pytest test as a check of a question. Its docstring is its title."""
    if not isinstance(question, str):
        raise TypeError('name the question in quotes, as in @check("1.2")')
    if not weight >= 0:
        raise ValueError(f"weight={weight} must be 0 or more")
    if hidden and public:
        raise ValueError("a check cannot be both hidden and public")
    options = CheckOptions(question, weight, hidden, public, ties, any_size)

    def mark(test: F) -> F:
        vars(test)["grader_options"] = options
        return test

    return mark


def options_of(test: AnyFunction) -> CheckOptions | None:
    return getattr(test, "grader_options", None)


@dataclass(eq=False)
class Mistake:
    """A wrong version of one function, in one or more variants."""

    id: str
    function: str
    hint: str
    variants: list[AnyFunction]

    def variant(self, wrong: F) -> F:
        """Add another way to make the same mistake, such as the other tie-break."""
        self.variants.append(wrong)
        return wrong

    def __call__(self, *arguments: Any) -> Any:
        return self.variants[0](*arguments)


def mistake(function: str) -> Callable[[AnyFunction], Mistake]:
    """Mark a wrong version of `function`. Its name is the id, and its docstring the hint."""
    if not isinstance(function, str):
        raise TypeError('name the function in quotes, as in @mistake("mean")')

    def mark(wrong: AnyFunction) -> Mistake:
        hint = " ".join((inspect.getdoc(wrong) or "").split())
        if not hint:
            raise ValueError(f"{wrong.__name__} needs a docstring: it is the student's hint")
        return Mistake(wrong.__name__.strip("_").replace("_", "-"), function, hint, [wrong])

    return mark
