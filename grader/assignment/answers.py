"""The private half of an assignment: the reference and the known mistakes."""

import ast
import inspect
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.assignment import excerpts
from grader.assignment.authors_code import (
    import_file,
    importing_from,
    require_distinct_names,
    run_file,
)
from grader.assignment.config import FILE, Config
from grader.assignment.suite import Call
from grader.authoring import Mistake
from grader.errors import InputError
from grader.languages.known import LANGUAGES
from grader.languages.sources import Function
from grader.text import CODE_ENCODING, decode
from grader.values import wire

SOLUTION = "solution.py"


class Answers:
    def __init__(self, folder: Path, config: Config) -> None:
        solution = folder / SOLUTION
        if not solution.is_file():
            raise InputError(f"{solution} is missing. It holds the reference solution.")
        self.folder, self.config, self.reference = folder, config, run_file(solution)
        for name in config.functions:
            if not inspect.isfunction(vars(self.reference).get(name)):
                raise InputError(f"{solution} does not define {name}, which {FILE} lists.")
        with importing_from(folder):
            self.mistakes = _mistakes(folder, config, self.reference)

    def truth(self, call: Call) -> Any:
        return wire.decode(wire.encode(self.function(call[0])(*wire.decode(call[1]))))

    def function(self, name: str) -> Callable[..., Any]:
        function: Callable[..., Any] | None = vars(self.reference).get(name)
        if not callable(function):
            raise AttributeError(f"{SOLUTION} defines no function {name}")
        return function

    def declared(self, name: str) -> Function:
        """A function that is asked for, as the reference declares it."""
        is_provided = self.config.question_of(name).provided
        return Function(
            name=name,
            parameters=list(inspect.signature(self.function(name)).parameters),
            doc=inspect.getdoc(self.function(name)) or "",
            provided=_provided(self.folder, name) if is_provided else {},
        )


def _provided(folder: Path, name: str) -> dict[str, str]:
    tree = ast.parse((folder / SOLUTION).read_bytes())
    statements = excerpts.needed(excerpts.without_annotations(tree.body), [name])
    files = {"python": excerpts.text_of(statements)}
    for language in LANGUAGES.values():
        if (path := folder / "provided" / f"{name}{language.suffixes[0]}").is_file():
            files[language.name] = decode(path.read_bytes(), CODE_ENCODING)
    return files


def _mistakes(folder: Path, config: Config, reference: ModuleType) -> list[Mistake]:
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
            if value.function not in config.functions:
                raise InputError(
                    f"{path}: {value.id} is a mistake in {value.function}, which {FILE} does not "
                    "list."
                )
            _require_signature(path, value, vars(reference)[value.function])
    return list(found.values())


def _require_signature(path: Path, mistake: Mistake, right: Callable[..., Any]) -> None:
    names = list(inspect.signature(right).parameters)
    for variant in mistake.variants:
        try:
            inspect.signature(variant).bind(*names)
        except TypeError:
            raise InputError(
                f"{path}: {mistake.id} must take the arguments of "
                f"{mistake.function}({', '.join(names)})."
            ) from None
        except ValueError:  # a built-in function may not tell its signature
            continue
