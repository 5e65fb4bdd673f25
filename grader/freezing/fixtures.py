"""What pytest's fixtures and `parametrize` give a check, in the form that a case holds."""

import inspect
from contextlib import suppress
from typing import Any

import pytest

from grader.assignment.arguments import fixture_in_file, parametrized
from grader.errors import InputError
from grader.scripts import paths
from grader.values import wire
from grader.values.wire import Link

_NOT_HELD = ("student", "reference", "request")


class Deferred:
    """What pytest holds for `student`, and for a fixture that needs it. Each case makes its own."""


def arguments_of(item: pytest.Function) -> dict[str, Any]:
    """All but those that Hypothesis draws, with what their fixtures need in turn."""
    found: dict[str, Any] = {}

    def add(name: str, *, again: bool = False) -> None:
        if name in item.funcargs and name not in _NOT_HELD and (again or name not in found):
            found[name] = _held(item, name, again=again)
            for need in _needs(item, name) if _is_run_again(found[name]) else ():
                add(need)

    # An autouse fixture is no parameter of the check's.
    deferred = [name for name, value in item.funcargs.items() if type(value) is Deferred]
    for name in [*deferred, *sorted(inspect.signature(item.function).parameters)]:
        add(name)

    def shares(name: str) -> bool:
        """A frozen value would not have drawn from the case's `rng`, or written in its folder."""
        needs = _needs(item, name)
        is_path = "tmp_path" in needs and paths.unreachable(item.funcargs[name])
        is_shared = is_path or any(_is_run_again(found.get(need)) or shares(need) for need in needs)
        return bool(is_shared) and "data_file" not in needs

    while name := next((n for n in found if type(found[n]) is not Link and shares(n)), ""):
        add(name, again=True)
    return found


def _is_run_again(held: Any) -> bool:
    return type(held) is Link and held.kind == "fixture"


def _needs(item: pytest.Function, name: str) -> list[str]:
    """Of a fixture in the check's file. A helper there may only share a parameter's name."""
    fixture = fixture_in_file(item.function, name)
    needs = [*inspect.signature(fixture).parameters] if fixture else []
    is_listed = Link("parameter", name, (0,)) in parametrized(item.function)
    is_direct = is_listed and item.callspec.params[name] is item.funcargs[name]
    return [] if is_direct or name not in item.funcargs else [n for n in needs if n != name]


def _held(item: pytest.Function, name: str, *, again: bool) -> Any:
    value = item.funcargs[name]
    if not again:
        with suppress(TypeError):
            wire.encode(value)
            return value
    for link, listed in parametrized(item.function).items():
        if listed is value and link.key == name:
            return link
    if fixture_in_file(item.function, name):
        given = item.callspec.params if hasattr(item, "callspec") else {}
        return Link("fixture", name, (given[name],) if name in given else ())
    cause = "needs `student`" if type(value) is Deferred else "is not plain data"
    raise InputError(
        f"{item.path}: {item.originalname} takes `{name}`, which {cause}. So it must be a fixture "
        "of that name in the same file, or be in a list that `parametrize` is given."
    )
