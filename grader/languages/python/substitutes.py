"""The worker's side of follow-through: what stands in for a wrong function, class or variable."""

import inspect
from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache
from typing import Any

import numpy as np

from grader.languages.python import torch_modules
from grader.languages.python.messages import Answered, Load
from grader.scripts.callbacks import with_numpy_numbers
from grader.scripts.remote import Remote
from grader.scripts.script import Script
from grader.scripts.steps import Answer, Call, Kind, reply_from
from grader.values import wire

_CACHED_BYTES = 2**10


class _StudentsScript(Script):
    is_a_check = False


class Substitutes:
    """Names that the grader answers for."""

    def __init__(self, load: Load, ask: Callable[[Call, Answer | None], Answered]) -> None:
        # Only variables are worked out while a file loads. Any other call then is a self-test.
        self.active = bool(load.variables)
        self.variables = {n for n, s in load.substituted.items() if s.kind is Kind.VARIABLE}
        self.callables = load.substituted.keys() - self.variables
        self._load, self._ask, self._ask_once = load, ask, lru_cache(maxsize=2**14)(ask)
        if load.substituted:
            self.begin()

    def begin(self) -> None:
        """Start a new script, which lets go of the last one's objects."""
        kinds = {name: substituted.kind for name, substituted in self._load.substituted.items()}
        self.script = _StudentsScript(
            lambda call, answer: reply_from(self._ask(call, answer).value),
            kinds.get,
            b"substitutes",
            in_place=self._load.in_place,
        )

    def value_of(self, variable: str) -> Any:
        """A new copy, since their code may change it."""
        value = _decoded(self._ask_once(Call(variable, b"", operation="read"), None))
        return deepcopy(self.script.named(variable)) if type(value) is wire.Opaque else value

    def of(self, name: str, own: Any) -> Any:
        """`own` is the student's version, or None. It takes the calls that the grader cannot."""
        if self._load.substituted[name].kind is Kind.CLASS:
            return _Class(self, name, own)

        def substitute(*arguments: Any, **by_name: Any) -> Any:
            if self.active and self._load.substituted[name].by_script:
                return with_numpy_numbers(self.script.named(name)(*arguments, **by_name))
            if self.active:
                parameters = self._load.substituted[name].parameters
                values = wire.encode(
                    list(_by_position(parameters, own, arguments, by_name)), lossy=True
                )
                ask = self._ask_once if len(values) < _CACHED_BYTES else self._ask
                if (answered := ask(Call(name, values), None)).value:
                    return _decoded(answered)
            return own(*arguments, **by_name)

        return substitute


class _Class:
    """Its objects are the reference's, in another process, so none can be derived from it."""

    def __init__(self, substitutes: Substitutes, name: str, own: Any) -> None:
        self._substitutes, self._name, self._own = substitutes, name, own

    def _real(self) -> Any:
        return self._substitutes.script.named(self._name) if self._substitutes.active else self._own

    def __call__(self, /, *arguments: Any, **by_name: Any) -> Any:
        made = self._real()(*arguments, **by_name)
        is_module = type(made) is Remote and torch_modules.is_module(made)
        return torch_modules.local(made) if is_module else made

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real(), name)

    def __instancecheck__(self, value: Any) -> bool:
        value = getattr(value, "_remote", value) if torch_modules.is_module(value) else value
        return isinstance(
            value, self._real() if issubclass(type(value), wire.Proxy) else self._own or ()
        )

    def __mro_entries__(self, _: object) -> tuple[Any, ...]:
        return (self._own,)


def _decoded(answered: Answered) -> Any:
    value = wire.decode(answered.value)
    return np.asarray(value)[()] if answered.from_numpy else with_numpy_numbers(value)


def _by_position(
    names: list[str], own: Any, arguments: tuple[Any, ...], by_name: dict[str, Any]
) -> tuple[Any, ...]:
    """Students may rename parameters, give them defaults, and add optional ones."""
    if not by_name and len(arguments) == len(names):
        return arguments
    if own is None:
        return (*arguments, *(by_name[name] for name in names[len(arguments) :]))
    bound = inspect.signature(own).bind(*arguments, **by_name)
    bound.apply_defaults()
    return *bound.args, *bound.kwargs.values()
