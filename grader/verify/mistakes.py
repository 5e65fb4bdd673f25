"""Each known mistake must fail its own question, be named as itself, and cost points once."""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

from grader.assignment import excerpts
from grader.assignment.answers import SOLUTION
from grader.assignment.modules import blame
from grader.assignment.patience import TooSlow, cpu_limit
from grader.assignment.suite import Check
from grader.authoring import AnyFunction, Mistake
from grader.checking.judge import judge
from grader.checking.student import Trusted
from grader.results import QuestionResult, Status
from grader.text import listed
from grader.values import wire
from grader.values.compare import conform
from grader.verify.findings import Finding
from grader.verify.lab import Lab

_UNSAVED = "also cost a later question that follow-through cannot save"


class _Reference(Trusted):
    """The reference as a student, whose code the judge can ask about."""

    def __init__(self, lab: Lab) -> None:
        super().__init__(vars(lab.spare.reference))
        self._solution = lab.folder / SOLUTION

    def called_by(self, function: str) -> set[str]:
        statements = excerpts.needed(ast.parse(self._solution.read_bytes()).body, [function])
        return {name for s in statements for name in excerpts.defined_by(s)} - {function}


def try_variant(lab: Lab, id: str, number: int) -> Finding:
    """Grade the reference with one function replaced, so that its later functions call that."""
    mistake = next(mistake for mistake in lab.spare.mistakes if mistake.id == id)
    name, wrong = mistake.function, mistake.variants[number]
    subject = f"The mistake {id}" + f" (variant {number + 1})" * (len(mistake.variants) > 1)
    affected = {name} | {later for later, used in lab.suite.builds_on.items() if name in used}
    questions = [q for q in lab.suite.config.questions if affected & {*q.functions}]
    home = next(question for question in questions if name in question.functions)
    seconds = lab.suite.config.limits.function_seconds * len(affected)
    try:
        with patch.dict(vars(lab.spare.reference), {name: wrong}), cpu_limit(seconds):
            results = judge(lab.exam, _Reference(lab), [q.id for q in questions], shrink=False)
            own = next(result for result in results if result.id == home.id)
            return _finding(lab, subject, mistake, own, results)
    except TooSlow as error:
        place = blame(error, lab.folder, lab.folder)
        return Finding(subject, "keeps a function that builds on it from ending.", place)


def _finding(
    lab: Lab, subject: str, mistake: Mistake, own: QuestionResult, results: list[QuestionResult]
) -> Finding:
    failed = {check.id for result in results for check in result.checks if not check.passed}
    lost = [check for check in lab.suite.checks if check.id in failed and check.options.weight]
    direct = [check for check in lost if mistake.function in check.functions]
    for result in results:
        if result.status is Status.GRADER_ERROR:
            return Finding(subject, f"breaks a check of question {result.id}.", result.feedback)
    if not direct:
        return Finding(subject, f"passes question {own.id}. Add a case on which it is wrong.")
    if mistake.id not in own.mistakes:
        fault = "is not named. It must return the same answers on every run, and fail a check "
        return Finding(subject, f"{fault}that is not hidden. The feedback is:", own.feedback)
    if others := [id for result in results for id in result.mistakes if id != mistake.id]:
        advice = "Add a case that tells them apart, or make them variants of one mistake."
        return Finding(subject, f"is also named as {listed(others)}. {advice}")
    later = [check for check in lost if check not in direct]
    if later and any(lab.suite.points[check.id] for check in direct):
        for check in later:
            if not _meets_nonsense(lab, check):
                result = next(r for r in results if r.id == check.options.question)
                fault = f"also costs {check.id}, which follow-through should save."
                return Finding(subject, fault, result.feedback)
    return Finding(subject, remark=_UNSAVED if later else "")


def _meets_nonsense(lab: Lab, check: Check) -> bool:
    """Whether, on one of the check's cases, a function raises or answers in the wrong form."""
    assert lab.exam.answers
    namespace, right = vars(lab.spare.reference), lab.exam.answers.function

    def watched(function: AnyFunction, model: AnyFunction, *arguments: Any) -> Any:
        like = model(*wire.decode(wire.encode(list(arguments))))
        value = function(*arguments)
        conform(wire.decode(wire.encode(value)), wire.decode(wire.encode(like)), any_size=True)
        return value

    spies: dict[str, Callable[..., Any]] = {
        name: partial(watched, namespace[name], right(name)) for name in lab.suite.functions
    }
    with patch.dict(namespace, spies):
        student = Trusted(namespace)
        calls = (lab.suite.calls[index] for case in check.cases for index in case.student)
        return any(student.ask(call).failure for call in calls)
