"""The private half of an assignment: the reference and the known mistakes."""

import inspect
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.assignment.authors_code import import_file, importing_from, require_distinct_names
from grader.assignment.config import FILE, Config
from grader.assignment.local import Local
from grader.assignment.reference import Reference
from grader.authoring import Mistake
from grader.errors import InputError
from grader.scripts.chance import Chance
from grader.scripts.steps import Kind
from grader.values import classes


class Answers:
    """`data` lies beside the reference, and `seed` is for what it draws while it loads."""

    def __init__(
        self, folder: Path, config: Config, data: Mapping[str, bytes], seed: bytes = b"once"
    ) -> None:
        self.folder, self.config, self.reference = folder, config, Reference(folder, data)
        with Chance(seed):
            self.kinds = {name: self._asked_as(name) for name in config.names}
        with importing_from(folder):
            if not self.reference.stands_alone:
                sys.modules["solution"] = solution = ModuleType("solution")
                vars(solution)["__getattr__"] = self.reference.find
            self.mistakes = _mistakes(folder, config)
        for mistake in self.mistakes:
            self._require_signature(mistake)

    def local(self, wrong: Mapping[str, Any] | None = None) -> Local:
        return Local(self.reference, self.config.variables, wrong)

    def kind_of(self, name: str) -> Kind | None:
        """Of any name in the reference. A library's class is none of the assignment's."""
        if name not in self.kinds:
            try:
                value = self.reference.find(name)
            except AttributeError:
                return None
            if inspect.isclass(value) and classes.is_library(value.__module__):
                return None
            self.kinds[name] = _kind(value)
        return self.kinds[name]

    def _asked_as(self, name: str) -> Kind:
        question, reference = self.config.question_of(name), self.reference
        lacks = InputError(f"{reference.place} does not define {name}, which {FILE} lists.")
        if name in question.programs:
            if name not in reference.trees:
                raise InputError(f"{self.folder / 'solution' / name} is missing. {FILE} lists it.")
            return Kind.PROGRAM
        top, _, method = name.partition(".")
        try:
            value = reference.find(top)
        except AttributeError:
            raise lacks from None
        if name in question.variables:
            return Kind.VARIABLE
        if method and not (inspect.isclass(value) and hasattr(value, method)):
            raise lacks
        if (kind := Kind.METHOD if method else _kind(value)) is Kind.VARIABLE:
            raise InputError(
                f"{reference.place}: {name} is no function. List it under `variables`."
            )
        return kind

    def _require_signature(self, mistake: Mistake) -> None:
        name, kind = mistake.function, self.kinds[mistake.function]
        top, _, method = name.partition(".")
        right: Callable[..., Any] = lambda: None  # noqa: E731
        if kind in (Kind.FUNCTION, Kind.CLASS, Kind.METHOD):
            right = self.reference.find(top)
            right = inspect.unwrap(inspect.getattr_static(right, method)) if method else right
        parameters = inspect.signature(getattr(right, "fget", right)).parameters.values()
        by_position = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
        by_name = {p.name: None for p in parameters if p.kind is p.KEYWORD_ONLY}
        for variant in mistake.variants:
            try:
                inspect.signature(variant).bind(*by_position, **by_name)
            except TypeError:
                raise InputError(
                    f"{mistake.file}: {mistake.id} must take the arguments of "
                    f"{name}({', '.join([*by_position, *by_name])})."
                ) from None
            except ValueError:  # a built-in function may not tell its signature
                continue


def _kind(value: Any) -> Kind:
    if inspect.isclass(value):
        return Kind.EXCEPTION if issubclass(value, BaseException) else Kind.CLASS
    return Kind.FUNCTION if callable(value) else Kind.VARIABLE


def _mistakes(folder: Path, config: Config) -> list[Mistake]:
    if (folder / "mistakes.py").exists() and any(folder.glob("mistakes/*.py")):
        raise InputError(f"{folder / 'mistakes.py'} hides the folder mistakes. Move it in there.")
    found: dict[str, Mistake] = {}
    for path in [*folder.glob("mistakes.py"), *sorted(folder.glob("mistakes/*.py"))]:
        module = import_file(folder, path)
        require_distinct_names(path)
        for value in vars(module).values():
            if not isinstance(value, Mistake):
                continue
            if found.setdefault(value.id, value) is not value:
                raise InputError(f"{path}: another mistake is already called {value.id}.")
            if value.function not in config.names:
                raise InputError(
                    f"{path}: {value.id} is a mistake in {value.function}, which {FILE} does not "
                    "list."
                )
            value.file = path
    return list(found.values())
