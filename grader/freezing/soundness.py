"""Refusing an assignment that could not be graded faithfully, once its cases are drawn."""

from pathlib import Path

from msgspec import structs

from grader.assignment.config import FILE
from grader.assignment.reference import STARTER, as_hand_in
from grader.assignment.suite import Suite
from grader.errors import InputError
from grader.languages.file_selection import select_files
from grader.languages.octave import steps
from grader.languages.python import forbidding
from grader.languages.sources import Function
from grader.scripts.steps import Kind
from grader.values import wire

_NOTHING = wire.encode(None)
_PLURALS = {Kind.CLASS: "classes", Kind.METHOD: "classes"}


def require_sound(folder: Path, suite: Suite) -> None:
    for question in suite.config.questions:
        for name in [] if question.provided else question.names:
            _require_checked(folder, suite, name, question.id)
        for name in question.forbid:
            _require_found(folder, name)
    if suite.course.starter:
        _require_work_left(folder, suite)
    if "octave" in suite.config.languages and suite.python_only:
        raise InputError(
            f"{folder / FILE} lists Octave, but {suite.python_only}. Take it out of `languages`."
        )


def python_only(suite: Suite) -> str:
    """Why the assignment does not suit Octave, if it does not."""
    if suite.config.forbidden:
        return "calls can be forbidden only in Python"
    for function in suite.functions.values():
        if function.kind is not Kind.FUNCTION:
            kind = _PLURALS.get(function.kind, f"{function.kind}s")
            return f"{kind} such as {function.top} are graded only in Python"
    for check in suite.checks:
        if check.options.exact:
            return f"{check.name} is exact, and Octave's values have other types"
        for index in sorted({index for case in check.cases for index in case.student}):
            call = suite.calls[index]
            function = suite.functions.get(call.function, Function(name="", parameters=[]))
            if obstacle := steps.obstacle(call, suite.answers[index], function):
                return f"{check.name} uses {obstacle}, which Octave has no counterpart of"
    return ""


def _require_checked(folder: Path, suite: Suite, name: str, question: str) -> None:
    checks = [check for check in suite.checks if name in check.functions and check.options.weight]
    if not checks:
        raise InputError(
            f"{folder}: no check with any weight calls {name} (question {question}). "
            f'Add one to a test_*.py, with @check("{question}").'
        )
    calls = [index for check in checks for case in check.cases for index in case.student]
    if all(suite.answers[i] == _NOTHING and not suite.calls[i].hands_over for i in calls):
        raise InputError(
            f"{folder}: in the solution, {name} returns nothing, so its checks have nothing to "
            "judge. If it changes its arguments, give them in_place=True."
        )


def _require_found(folder: Path, name: str) -> None:
    """A name that is misspelt would forbid nothing."""
    try:
        forbidding.resolved(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f"{folder / FILE} forbids {name}, which cannot be found ({error}). Name a built-in "
            "function, or a module or something in one in full, as in numpy.linalg.inv. A package "
            "that is not in `packages` cannot be imported anyway."
        ) from None


def _require_work_left(folder: Path, suite: Suite) -> None:
    """What is left as the starter has it is not attempted, so that cannot be a right answer."""
    functions = list(suite.functions.values())
    python = structs.replace(suite.course, languages=["python"])
    program = select_files(as_hand_in(folder), suite.name, functions, python)
    for name in filter(program.missing.__contains__, suite.functions):
        raise InputError(
            f"{folder / STARTER}: the solution leaves {name} as the starter has it, so students "
            "have nothing to write. Ask for the part that they fill in, or make it provided."
        )
