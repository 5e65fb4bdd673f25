"""The grader's side of follow-through: the reference, answering calls that a student's code makes.

Their arguments are not trusted, so it runs in a confined worker of its own, as a submission does.
"""

import ast
import math
from collections.abc import Callable, Collection
from contextlib import suppress
from enum import Enum, auto
from importlib.util import find_spec
from sys import stdlib_module_names
from typing import Any

import numpy as np
from msgspec import structs

from grader.assignment import excerpts
from grader.assignment.loaded import LoadedAssignment
from grader.assignment.reference import as_hand_in
from grader.assignment.suite import Suite
from grader.errors import GraderError
from grader.languages.adapter import Rules
from grader.languages.file_selection import select_files
from grader.languages.python import packages
from grader.languages.sources import Program
from grader.results import Status
from grader.scoring.student import Student, Substitute
from grader.scripts.callbacks import raised
from grader.scripts.steps import OF_ATTRIBUTES, Answer, Call, Reply
from grader.values import wire
from grader.values.compare import same
from grader.values.forms import conform
from grader.values.mismatch import Mismatch
from grader.values.sharing import is_public
from grader.values.wire import Link, Opaque


def reference_program(assignment: LoadedAssignment, rules: Rules) -> tuple[Program, Rules]:
    """The solution as a submission, which may import and call more than students may."""
    files, course = as_hand_in(assignment.folder), assignment.suite.course
    trees = [ast.parse(content) for path, content in files.items() if path.endswith(".py")]
    modules = excerpts.imported([s for tree in trees for s in tree.body]) - stdlib_module_names
    modules -= {part.removesuffix(".py") for p in files | course.starter for part in p.split("/")}
    modules -= {*packages.importable(tuple(rules.packages))}
    allowed = [*rules.packages, *filter(find_spec, sorted(modules))]
    course = structs.replace(course, languages=["python"])
    program = select_files(files, "", list(rules.functions.values()), course)
    return program, structs.replace(rules, packages=allowed, forbidden=[])


def by_value(answer: Callable[[list[Any], Answer | None], Any]) -> Substitute:
    """For a function of plain data and, in Octave, of functions: then `answer` gets a way to call
    those. Where it gives None, their own version is called."""

    def substitute(call: Call, call_back: Answer | None) -> Reply | None:
        links: list[Link] = []
        if not isinstance(wire.decode(call.arguments, links.append), list):
            raise ValueError("not a call")
        if any(link.kind != "callback" for link in links):
            raise ValueError("not a function of theirs")
        value = answer(wire.decode(call.arguments), call_back if links else None)
        if value is None or (links and isinstance(value, Link | Opaque)):
            return None
        encoded = wire.encode(value, lossy=True)
        return Reply(value, encoded=encoded, from_numpy=isinstance(value, np.ndarray))

    return substitute


def by_script(reference: Student, names: Collection[str]) -> Substitute:
    """For classes, variables, and functions of more than data: their steps are passed on as they
    are. None may lead to another of the reference's names, to its code, or to a pickle."""

    def vetted(link: Link) -> Link:
        if link.kind in ("object", "returned", "inside") or (
            link.kind == "name" and link.key not in names
        ):
            raise ValueError("not one of the substitutes")
        return link

    def substitute(call: Call, call_back: Answer | None) -> Reply:
        if call.operation == "read":
            call = structs.replace(call, arguments=wire.encode([]))
        arguments = wire.decode(call.arguments, vetted)
        if (
            call.pickles
            or call.operation == "run"
            or (call.is_by_name and call.function not in names)
        ):
            raise ValueError("not one of the substitutes")
        if call.operation in OF_ATTRIBUTES and not is_public(arguments[1:] and arguments[1]):
            if call.operation != "getattr":  # scikit-learn leaves notes of its own on an estimator
                return Reply(None, encoded=wire.encode((None, {}) if call.in_place else None))
            return Reply(None, Status.RAISED, raised=raised(AttributeError("it is private")))
        if (reply := reference.ask_and_forget(call, call_back)).failure:
            _require_loaded(reference)
        return reply

    return substitute


def _require_loaded(reference: Student) -> None:
    if reference.notes:
        raise GraderError("the solution does not load in the sandbox. `grader verify` says why.")


class Form(Enum):
    """That in which a substitute answers. Theirs may be a habit, or the very mistake."""

    THEIRS = auto()
    REFERENCE = auto()
    OTHER_VECTOR = auto()  # the next most common kind in their language


class ByReference:
    """Answers for one function, taking what the student's own version takes.

    `own` is a fresh copy of the `graded` student's code, which shows its forms.
    """

    def __init__(
        self, suite: Suite, name: str, reference: Student, own: Student, graded: Student, form: Form
    ) -> None:
        self.declined = False
        self.worth_trying: set[Form] = set()  # since they would have given other answers
        self._name, self._reference, self._own, self._form = name, reference, own, form
        self._count = len(suite.functions[name].parameters)
        made = (suite.calls[index] for index in suite.calls_of[name])
        calls = (wire.decode(call.arguments) for call in made if call.is_by_name)
        self._calls = list({tuple(map(_form, call)): call for call in calls}.values())
        self._usual, self._right = accepted_answer(suite, graded, name)
        self._other_vector = graded.language(name).other_vector

    def __call__(self, arguments: list[Any], call_back: Answer | None) -> Any:
        if call_back:  # the copy of their code has none of those functions
            theirs, value = Reply(), self._calling_back(arguments, call_back)
        else:
            theirs = self._ask(self._own, arguments)
            value = self._answer(arguments, theirs)
        self.declined |= value is None or isinstance(value, Link | Opaque)
        if self._form is not Form.THEIRS:
            return _like(self._other_vector, value) if self._form is Form.OTHER_VECTOR else value
        formed = self._like_theirs(value, theirs)
        if _outline(formed) != _outline(value):
            self.worth_trying.add(Form.REFERENCE)
        return formed

    def _like_theirs(self, value: Any, theirs: Reply) -> Any:
        if isinstance(value, list) and isinstance(theirs.value, np.ndarray):
            with suppress(ValueError):  # it is ragged
                value = np.array(value)
        if isinstance(value, bool | list) and type(theirs.value) is type(value):
            return np.array(value, object) if theirs.from_numpy else value
        if isinstance(value, float | int) or _form(value) == 1:
            # A number may stand for a vector of one, unless theirs never gives a vector.
            fits = isinstance(theirs.value, np.ndarray) or _form(self._usual) in (1, 2)
            if fits and _length(theirs.value) == np.size(value):
                return np.reshape(value, np.shape(theirs.value))[()]
            if self._usual is None and np.size(value) > 1:
                self.worth_trying.add(Form.OTHER_VECTOR)
        return _like(self._usual, value)

    def _answer(self, arguments: list[Any], theirs: Reply) -> Any:
        asked, added = arguments[: self._count], arguments[self._count :]
        match asked, self._right:
            # Theirs is vectorised: it gives a number for each row of a table, or each column.
            case [np.ndarray(ndim=2) as table], float() if _length(theirs.value) > 1:
                count = _length(self._ask(self._own, [np.ones((2, 3)), *added]).value)
                if rows := list({2: table, 3: table.T}.get(count, ())):
                    values = [self._answer([row], Reply()) for row in rows]
                    return None if None in values else np.array(values)
        reply = self._ask(self._reference, self._fitted(arguments, not theirs.failure))
        if reply.failure:
            _require_loaded(self._reference)
        if reply.failure and added:  # they are ignored, unless they change their own answer
            without = self._ask(self._own, asked)
            if theirs.failure or without.failure or same(theirs.value, without.value):
                return self._answer(asked, theirs)
        return reply.value

    def _calling_back(self, arguments: list[Any], call_back: Answer) -> Any:
        def answer(step: Call, back: Answer | None) -> bytes:
            if step.operation == "apply" and not step.keywords:
                return call_back(step, back)
            return wire.encode(step.operation == "bool" or raised(TypeError("it is a function")))

        encoded = wire.encode(self._fitted(arguments, False), lossy=True, instead=wire.links)
        reply = self._reference.ask_and_forget(Call(self._name, encoded, key=b"alone"), answer)
        if reply.failure:
            _require_loaded(self._reference)
        return reply.value

    def _fitted(self, arguments: list[Any], is_taken: bool) -> list[Any]:
        models = ([call[n] for call in self._calls if call[n:]] for n in range(len(arguments)))
        return [_fitted(*pair, is_taken) for pair in zip(arguments, models, strict=True)]

    def _ask(self, whom: Student, arguments: list[Any]) -> Reply:
        return whom.ask_and_forget(Call(self._name, wire.encode(arguments, lossy=True)))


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


def _outline(value: Any) -> object:
    if isinstance(value, tuple):
        return tuple(map(_outline, value))
    return "list" if isinstance(value, list) else getattr(value, "shape", ())


def _length(value: Any) -> int:
    """Of a number, or of a vector in any orientation. Otherwise 0."""
    shape = np.shape(value) if isinstance(value, np.ndarray | float | int) else (0,)
    return math.prod(shape) if math.prod(shape) == max(shape, default=1) else 0


def _fitted(argument: Any, models: list[Any], is_taken: bool) -> Any:
    """In the form that the checks give it: an array for a list, a number for Octave's 1 x 1."""
    plain = [model for model in models if not isinstance(model, Link)]
    for model in sorted(plain, key=lambda model: _form(model) != _form(argument)):
        with suppress(Mismatch):
            return conform(argument, model, any_size=True)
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
