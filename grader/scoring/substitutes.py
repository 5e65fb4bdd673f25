"""The grader's side of follow-through: the reference, answering calls that a student's code makes.

Their arguments are not trusted, so it runs in a confined worker of its own, as a submission does.
"""

import ast
import math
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
from grader.languages.adapter import Reply, Rules
from grader.languages.file_selection import select_files
from grader.languages.sources import Program
from grader.scoring.student import Student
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


class ByReference:
    """Answers for one function, in the forms that the student's own version takes and gives.

    `own` is a fresh copy of the `graded` student's code, which shows the forms. Where that never
    returns, `guess` stands for its answers.
    """

    def __init__(
        self, suite: Suite, name: str, reference: Student, own: Student, graded: Student, guess: Any
    ) -> None:
        self.guessed = self.declined = False
        self._name, self._reference, self._own, self._guess = name, reference, own, guess
        calls = (wire.decode(suite.calls[index][1]) for index in suite.calls_of[name])
        self._calls = list({tuple(map(_form, call)): call for call in calls}.values())
        self._usual, self._right = accepted_answer(suite, graded, name)

    def __call__(self, arguments: list[Any]) -> Any:
        theirs = self._ask(self._own, arguments)
        value = self._answer(arguments, theirs)
        self.declined |= value is None
        if isinstance(value, bool | list) and type(theirs.value) is type(value):
            return np.array(value, object) if theirs.from_numpy else value
        if isinstance(value, float | int) or _form(value) == 1:
            # A number may stand for a vector of one, unless theirs never gives a vector.
            fits = isinstance(theirs.value, np.ndarray) or _form(self._usual) in (1, 2)
            if fits and _length(theirs.value) == np.size(value):
                return np.reshape(value, np.shape(theirs.value))[()]
            self.guessed |= self._usual is None and np.size(value) > 1
        return _like(self._guess if self._usual is None else self._usual, value)

    def _answer(self, arguments: list[Any], theirs: Reply) -> Any:
        match arguments, self._right:
            # Theirs is vectorised: it gives a number for each row of a table, or each column.
            case [np.ndarray(ndim=2) as table], float() if _length(theirs.value) > 1:
                count = _length(self._ask(self._own, [np.ones((2, 3))]).value)
                if rows := list({2: table, 3: table.T}.get(count, ())):
                    values = [self._answer([row], Reply()) for row in rows]
                    return None if None in values else np.array(values)
        models = ([call[n] for call in self._calls if call[n:]] for n in range(len(arguments)))
        fitted = [
            _fitted(*pair, not theirs.failure) for pair in zip(arguments, models, strict=True)
        ]
        reply = self._ask(self._reference, fitted)
        if reply.failure and self._reference.notes:
            raise GraderError(f"{SOLUTION} does not load in the sandbox. `grader verify` says why.")
        return reply.value

    def _ask(self, whom: Student, arguments: list[Any]) -> Reply:
        return whom.ask_and_forget((self._name, wire.encode(arguments, lossy=True)))


def accepted_answer(suite: Suite, student: Student, name: str) -> tuple[Any, Any]:
    """Their largest answer in a form that is accepted, if any, and the reference's to that call."""
    right = None
    for index in sorted(suite.calls_of[name], key=lambda index: -len(suite.answers[index])):
        right = wire.decode(suite.answers[index])
        if (reply := student.replies.get(suite.calls[index])) and not reply.failure:
            with suppress(Mismatch):
                conform(reply.value, right, any_size=True)
                return reply.value, right
    return None, right


def _form(value: Any) -> object:
    return getattr(value, "ndim", type(value))


def _length(value: Any) -> int:
    """Of a number, or of a vector in any orientation. Otherwise 0."""
    shape = np.shape(value) if isinstance(value, np.ndarray | float | int) else (0,)
    return math.prod(shape) if math.prod(shape) == max(shape, default=1) else 0


def _fitted(argument: Any, models: list[Any], is_taken: bool) -> Any:
    """In the form that the checks give it: an array for a list, a number for Octave's 1 x 1."""
    for model in sorted(models, key=lambda model: _form(model) != _form(argument)):
        with suppress(Mismatch):
            value = conform(argument, model, any_size=True)
            is_list = isinstance(model, list) and isinstance(value, np.ndarray)
            return value.tolist() if is_list else value
    # Where their own version takes a vector for a matrix, it is a single row.
    is_row = is_taken and _form(argument) == 1 and 2 in map(_form, models)
    return argument[None] if is_row else argument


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
