"""What pytest's fixtures and `parametrize` give a check, in the form that a case holds."""

import inspect
from contextlib import suppress
from typing import Any

import pytest

from grader.assignment.arguments import fixture_in_file, parametrized
from grader.errors import InputError
from grader.values import wire
from grader.values.wire import Link

_NOT_HELD = ("student", "reference", "request")


class Deferred:
    """What pytest holds for `student`, and for a fixture that needs it. Each case makes its own."""


def arguments_of(item: pytest.Function) -> dict[str, Any]:
    """All but those that Hypothesis draws, with what their fixtures need in turn."""
    found: dict[str, Any] = {}

    def add(name: str) -> None:
        if name not in item.funcargs or name in found or name in _NOT_HELD:
            return
        found[name], needs = _held(item, name)
        for need in needs:
            add(need)

    # An autouse fixture is no parameter of the check's.
    deferred = [name for name, value in item.funcargs.items() if type(value) is Deferred]
    for name in [*deferred, *sorted(inspect.signature(item.function).parameters)]:
        add(name)
    return found


def _held(item: pytest.Function, name: str) -> tuple[Any, list[str]]:
    """With the names of the fixtures that it is made from."""
    value = item.funcargs[name]
    with suppress(TypeError):
        wire.encode(value)
        return value, []
    for link, listed in parametrized(item.function).items():
        if link.key == name and listed is value:
            return link, []
    if fixture := fixture_in_file(item.function, name):
        given = item.callspec.params if hasattr(item, "callspec") else {}
        link = Link("fixture", name, (given[name],) if name in given else ())
        return link, list(inspect.signature(fixture).parameters)
    cause = "needs `student`" if type(value) is Deferred else "is not plain data"
    raise InputError(
        f"{item.path}: {item.originalname} takes `{name}`, which {cause}. So it must be a fixture "
        "of that name in the same file, or be in a list that `parametrize` is given."
    )
