"""Single wrong functions: constants must earn nothing, and known mistakes be caught and named.

They are the author's own code, and may import anything, so they are called in this process.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from grader.assignment.authors_code import TooSlow, blame, time_limit
from grader.assignment.local import Local
from grader.authoring import AnyFunction, Mistake
from grader.languages.sources import Program
from grader.results import QuestionResult
from grader.scoring.grader import Grader
from grader.scoring.student import Student
from grader.scripts.steps import Answer, Call, Reply
from grader.text import listed, shortened
from grader.values import wire
from grader.values.arrays import as_numbers
from grader.values.wire import Link, Opaque, Raised
from grader.verify.findings import Finding

_FIXED_VALUES = 8  # of one check


class InProcess(Student):
    """A student whose code is the author's."""

    def __init__(self, grader: Grader, code: Local) -> None:
        super().__init__(Program(sources={}, defined_in={}), grader.rules, grader.sandbox)
        self._code = code

    def has(self, function: str) -> bool:
        return True

    def _run(self, calls: list[Call], answer: Answer | None) -> Iterator[Reply]:
        with time_limit(self._rules.limits.function_seconds):
            return iter([self._code.ask(call, answer) for call in calls])


def try_constants(grader: Grader, name: str) -> list[Finding]:
    """What takes no arguments is rightly constant, and a class or a program has no one value."""
    weighted = [c for c in grader.suite.checks if name in c.functions and c.options.weight]
    if not (weighted and grader.suite.functions[name].parameters):
        return []
    findings = []
    for what, constant in _constants(grader, name):
        subject, result = f"{name}, if it always returns {what},", _graded(grader, name, constant)
        if result.score is None:
            fault = f"breaks a check of question {result.id}."
            findings.append(Finding(subject, fault, result.feedback))
        elif earned := _weighted(grader, name, result, passed=True):
            fault = f"passes {', '.join(earned)}. Add a case with another answer."
            findings.append(Finding(subject, fault))
        else:
            findings.append(Finding(subject))
    return findings


def _constants(grader: Grader, name: str) -> Iterator[tuple[str, AnyFunction]]:
    """The right answers of the fixed-value checks, the commonest one of every other check, and
    arrays of the right size that hold one number."""
    suite, tempting = grader.suite, list[bytes]()
    for check in suite.checks:
        made = (i for case in check.cases for i in case.student if not suite.calls[i].in_place)
        calls = [i for i in made if suite.calls[i].function == name and suite.calls[i].is_by_name]
        count = 1 if hasattr(grader.assignment.tests[check.id], "hypothesis") else _FIXED_VALUES
        tempting += [a for a, _ in Counter(suite.answers[i] for i in calls).most_common(count)]
    values = [wire.decode(answer) for answer in dict.fromkeys(tempting)]
    values = [value for value in values if not isinstance(value, Link | Opaque | Raised | None)]
    for value in values:
        yield shortened(" ".join(repr(value).split()), 60), partial(_constant, value)
    right = grader.assignment.answers.reference.find(name)
    for number in (0.0, 1.0) if values and isinstance(values[0], np.ndarray | tuple) else ():
        yield f"{number:g} in every entry", partial(_filling, right, number)


def _constant(value: Any, /, *_: object, **__: object) -> Any:
    return value


def _filling(right: AnyFunction, number: float, /, *arguments: Any, **by_name: Any) -> Any:
    return _filled(right(*arguments, **by_name), number)


def _filled(value: Any, number: float) -> Any:
    if isinstance(value, tuple):
        return tuple(_filled(part, number) for part in value)
    return value if as_numbers(value) is None else np.full(np.shape(value), number)


def try_mistake(grader: Grader, id: str) -> list[Finding]:
    mistake = next(mistake for mistake in grader.assignment.answers.mistakes if mistake.id == id)
    return [_try_variant(grader, mistake, number) for number in range(len(mistake.variants))]


def _try_variant(grader: Grader, mistake: Mistake, number: int) -> Finding:
    name, folder = mistake.function, grader.assignment.folder
    subject = f"The mistake {mistake.id}" + f" (variant {number + 1})" * (len(mistake.variants) > 1)
    try:
        result = _graded(grader, name, mistake.variants[number])
    except TooSlow as error:
        return Finding(subject, "does not end.", blame(error, folder, folder))
    if result.score is None:
        return Finding(subject, f"breaks a check of question {result.id}.", result.feedback)
    if not (failed := _weighted(grader, name, result, passed=False)):
        return Finding(subject, f"passes every check of {name}. Add a case on which it is wrong.")
    if all(check.options.hidden for check in grader.suite.checks if check.id in failed):
        fault = f"fails only what is hidden ({listed(failed)}), so nobody would get its hint."
        return Finding(subject, f"{fault} Add a case that shows it to a check that is not hidden.")
    if mistake.id not in result.mistakes:
        fault = "is not named. It must return the same answers on every run, and not raise an "
        return Finding(subject, f"{fault}error on every case. The feedback is:", result.feedback)
    if others := [id for id in result.mistakes if id != mistake.id]:
        advice = "Add a case that tells them apart, or make them variants of one mistake."
        return Finding(subject, f"is also named as {listed(others)}. {advice}")
    return Finding(subject)


def _graded(grader: Grader, name: str, wrong: AnyFunction) -> QuestionResult:
    """Its question, with the reference for any other function of that."""
    student = InProcess(grader, grader.assignment.answers.local({name: wrong}))
    return grader.score(student, [grader.suite.config.question_of(name).id], brief=True)[0]


def _weighted(grader: Grader, name: str, result: QuestionResult, *, passed: bool) -> list[str]:
    ids = {check.id for check in result.checks if check.passed == passed}
    checks = [check for check in grader.suite.checks if check.id in ids and check.options.weight]
    return [check.id for check in checks if name in check.functions]
