"""The reference in place of a plain function, in the forms that the student's code uses."""

import math
from contextlib import suppress
from enum import Enum, auto
from typing import Any

import numpy as np

from grader.assignment.suite import Suite
from grader.scoring.student import Student
from grader.scoring.substitutes import ask_reference
from grader.scripts.callbacks import raised
from grader.scripts.steps import Answer, Call, Reply
from grader.values import wire
from grader.values.compare import same
from grader.values.forms import conform
from grader.values.mismatch import Mismatch
from grader.values.wire import Link, Opaque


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
            theirs = self._ask_own(arguments)
            value = self._answer(arguments, theirs)
        self.declined |= value is None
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
                count = _length(self._ask_own([np.ones((2, 3)), *added]).value)
                if rows := list({2: table, 3: table.T}.get(count, ())):
                    values = [self._answer([row], Reply()) for row in rows]
                    return None if None in values else np.array(values)
        fitted = wire.encode(self._fitted(arguments, not theirs.failure), lossy=True)
        reply = ask_reference(self._reference, Call(self._name, fitted))
        if reply.failure and added:  # they are ignored, unless they change their own answer
            without = self._ask_own(asked)
            if theirs.failure or without.failure or same(theirs.value, without.value):
                return self._answer(asked, theirs)
        return reply.value

    def _calling_back(self, arguments: list[Any], call_back: Answer) -> Any:
        def answer(step: Call, back: Answer | None) -> bytes:
            if step.operation == "apply" and not step.keywords:
                return call_back(step, back)
            return wire.encode(step.operation == "bool" or raised(TypeError("it is a function")))

        encoded = wire.encode(self._fitted(arguments, False), lossy=True, instead=wire.links)
        reply = ask_reference(self._reference, Call(self._name, encoded, key=b"alone"), answer)
        return None if isinstance(reply.value, Link | Opaque) else reply.value  # a function

    def _fitted(self, arguments: list[Any], is_taken: bool) -> list[Any]:
        models = ([call[n] for call in self._calls if call[n:]] for n in range(len(arguments)))
        return [_fitted(*pair, is_taken) for pair in zip(arguments, models, strict=True)]

    def _ask_own(self, arguments: list[Any]) -> Reply:
        return self._own.ask_and_forget(Call(self._name, wire.encode(arguments, lossy=True)))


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
