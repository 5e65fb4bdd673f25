"""The grader's side of follow-through: the reference, answering calls that a student's code makes.

Their arguments are not trusted, so it runs in a confined worker of its own, as a submission does.
"""

import ast
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from sys import stdlib_module_names
from typing import Any

import numpy as np
from msgspec import structs

from grader.assignment import excerpts
from grader.assignment.answers import SOLUTION
from grader.assignment.loaded import LoadedAssignment
from grader.assignment.suite import Suite
from grader.errors import GraderError
from grader.languages.adapter import Rules
from grader.languages.file_selection import select_files
from grader.languages.sources import Program
from grader.scoring.student import Student, Substitute
from grader.values import wire
from grader.values.compare import Mismatch, conform


def reference_program(assignment: LoadedAssignment, rules: Rules) -> tuple[Program, Rules]:
    """solution.py as a submission, which may import more than students may."""
    source = (assignment.folder / SOLUTION).read_bytes()
    modules = excerpts.imported(ast.parse(source).body) - stdlib_module_names
    packages = [*dict.fromkeys([*rules.packages, *filter(find_spec, sorted(modules))])]
    functions = list(rules.functions.values())
    program = select_files({SOLUTION: source}, "", functions)
    return program, structs.replace(rules, packages=packages)


def by_reference(suite: Suite, reference: Student, student: Student, name: str) -> Substitute:
    """It takes arguments, and gives answers, in any form that the student's own version may."""
    calls = (wire.decode(suite.calls[index][1]) for index in suite.calls_of[name])
    forms = list({tuple(map(_form, call)): call for call in calls}.values())
    model = next((theirs for theirs, _ in accepted_answers(suite, student, name)), None)

    def answer(arguments: list[Any]) -> Any:
        fitted = [
            _fitted(argument, [call[position] for call in forms if position < len(call)])
            for position, argument in enumerate(arguments)
        ]
        reply = reference.ask_and_forget((name, wire.encode(fitted, lossy=True)))
        if reply.failure and reference.notes:
            raise GraderError(f"{SOLUTION} does not load in the sandbox. `grader verify` says why.")
        return _like(model, _entrywise(reply.value, arguments, fitted))

    return answer


def accepted_answers(suite: Suite, student: Student, name: str) -> Iterator[tuple[Any, Any]]:
    """Theirs and the reference's, largest first, where theirs is in a form that is accepted."""
    for index in sorted(suite.calls_of[name], key=lambda index: -len(suite.answers[index])):
        if (reply := student.replies.get(suite.calls[index])) and not reply.failure:
            with suppress(Mismatch):
                conform(reply.value, right := wire.decode(suite.answers[index]), any_size=True)
                yield reply.value, right


def _form(value: Any) -> object:
    return getattr(value, "ndim", type(value))


def _fitted(argument: Any, models: Iterable[Any]) -> Any:
    """In the form that the checks give it: an array for a list, a number for Octave's 1 x 1."""
    for model in sorted(models, key=lambda model: _form(model) != _form(argument)):
        with suppress(Mismatch):
            value = conform(argument, model, any_size=True)
            is_list = isinstance(model, list) and isinstance(value, np.ndarray)
            return value.tolist() if is_list else value
    return argument


def _entrywise(value: Any, arguments: list[Any], fitted: list[Any]) -> Any:
    """A function such as a sigmoid gives a row for a row, and a number for a number."""
    match value, arguments, fitted:
        case np.ndarray(), [np.ndarray() | float() as given], [np.ndarray() as vector]:
            return value.reshape(np.shape(given)) if value.shape == vector.shape else value
    return value


def _like(model: Any, value: Any) -> Any:
    """Their later code counts on the form that their own version returns: a list, say, or a row."""
    if isinstance(value, tuple):
        if isinstance(model, list | tuple) and len(model) == len(value):
            return type(model)(map(_like, model, value))
        if isinstance(model, np.ndarray) and all(map(np.isscalar, value)):
            value = np.array(value)
    if not isinstance(value, np.ndarray):
        return value
    if isinstance(model, list | tuple):
        return value.tolist()
    match np.shape(model) if isinstance(model, np.ndarray) else None, value.shape:
        case (1, length), (_,) | (_, 1) if length > 1:
            return value.reshape(1, -1)
        case (length, 1), (_,) if length > 1:
            return value.reshape(-1, 1)
    return value
