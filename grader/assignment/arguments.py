"""Giving a check its arguments. A case holds plain data, and a link in place of anything else.

A "fixture" link names a fixture in the check's file, which is run again for each case. A
"parameter" link names a value in the check's `parametrize` marks.
"""

import inspect
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from copy import deepcopy
from functools import cache
from types import SimpleNamespace
from typing import Any

from grader.scripts.paths import tmp_path
from grader.values.wire import Link

Body = Callable[..., None]


def body_of(test: Any) -> Body:
    """A check without its Hypothesis wrapper, taking `student`, `reference` and a case."""
    inner = _inner(test)  # now, since drawing the cases puts another in its place
    names = inspect.signature(inner).parameters

    def make(name: str, values: dict[str, Any], teardown: ExitStack, copies: dict[int, Any]) -> Any:
        """Put the thing itself in place of its link."""
        __tracebackhide__ = True
        if type(link := values[name]) is not Link:
            return link
        if link.kind == "parameter":
            # So that no student finds another's changes.
            value = deepcopy(parametrized(test)[link], copies)
        else:
            fixture = fixture_in_file(inner, name)
            assert fixture
            request = SimpleNamespace(param=link.path[0]) if link.path else None
            needs = {
                need: request if need == "request" else make(need, values, teardown, copies)
                for need in inspect.signature(fixture).parameters
                if need == "request" or need in values
            }
            value = fixture(**needs)
            if inspect.isgeneratorfunction(fixture):
                teardown.callback(next, value, None)
                value = next(value)
        values[name] = value
        return value

    def body(**values: Any) -> None:
        __tracebackhide__ = True
        copies: dict[int, Any] = {}  # so that an optimiser still holds its model's parameters
        with ExitStack() as teardown:
            for name in values:
                make(name, values, teardown, copies)
            inner(**{name: values[name] for name in names if name in values})

    return body


def fixture_in_file(test: Any, name: str) -> Callable[..., Any] | None:
    """The function itself, since a handout has no decorators."""
    defined = {"tmp_path": tmp_path} | inspect.unwrap(_inner(test)).__globals__
    found = inspect.unwrap(defined.get(name))
    return found if inspect.isfunction(found) else None


@cache
def parametrized(test: Any) -> dict[Link, Any]:
    marks = [mark for mark in getattr(test, "pytestmark", ()) if mark.name == "parametrize"]
    return dict(pair for mark in marks for pair in _cells(*mark.args, **mark.kwargs))


def _cells(argnames: Any, argvalues: Any, *_: object, **__: object) -> Iterator[tuple[Link, Any]]:
    is_single = isinstance(argnames, str) and "," not in argnames
    names = argnames.replace(",", " ").split() if isinstance(argnames, str) else argnames
    for number, row in enumerate(argvalues):
        is_marked = type(row).__name__ == "ParameterSet"  # as `pytest.param` gives
        values = row.values if is_marked else [row] if is_single else row
        for name, value in zip(names, values, strict=True):
            yield Link("parameter", name, (number,)), value


def _inner(test: Any) -> Any:
    return test.hypothesis.inner_test if hasattr(test, "hypothesis") else test
