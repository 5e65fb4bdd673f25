"""Each known mistake must fail its own question, be named as itself, and cost points once."""

import ast
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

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

_UNSAVED = "charged again later, where follow-through cannot help"
_SWAP = "__swap__"


class _Altered(Trusted):
    """A student who hands in solution.py, with `swap(name, function)` in each function's place."""

    def __init__(self, lab: Lab, swap: Callable[[str, AnyFunction], AnyFunction]) -> None:
        self._statements, code = _swappable(lab.folder / SOLUTION)
        namespace: dict[str, Any] = {"__name__": "solution", "__file__": code.co_filename}
        namespace[_SWAP] = lambda name: lambda function: swap(name, function)
        exec(code, namespace)
        super().__init__(namespace)

    def called_by(self, function: str) -> set[str]:
        used = excerpts.needed(self._statements, [function])
        return {name for statement in used for name in excerpts.defined_by(statement)} - {function}


@cache
def _swappable(path: Path) -> tuple[excerpts.Statements, CodeType]:
    """A decorator swaps each function as it is defined, before a table or a default can hold it."""
    tree = ast.parse(path.read_bytes())
    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            swap = ast.Call(ast.Name(_SWAP, ast.Load()), [ast.Constant(node.name)], [])
            node.decorator_list.insert(0, swap)
    return tree.body, compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)


def try_variant(lab: Lab, id: str, number: int) -> Finding:
    """Grade the reference with one function replaced, so that its later functions call that."""
    mistake = next(mistake for mistake in lab.spare.mistakes if mistake.id == id)
    name, wrong = mistake.function, mistake.variants[number]
    subject = f"The mistake {id}" + f" (variant {number + 1})" * (len(mistake.variants) > 1)
    affected = {name} | {later for later, used in lab.suite.builds_on.items() if name in used}
    questions = [q.id for q in lab.suite.config.questions if affected & {*q.functions}]
    student = _Altered(lab, lambda other, function: wrong if other == name else function)
    try:
        with cpu_limit(lab.suite.config.limits.function_seconds * len(affected)):
            results = {r.id: r for r in judge(lab.exam, student, questions, shrink=False)}
    except TooSlow as error:
        place = blame(error, lab.folder, lab.folder)
        return Finding(subject, "keeps a function that builds on it from ending.", place)

    for result in results.values():
        if result.status is Status.GRADER_ERROR:
            return Finding(subject, f"breaks a check of question {result.id}.", result.feedback)
    failed = {c.id for result in results.values() for c in result.checks if not c.passed}
    lost = [check for check in lab.suite.checks if check.id in failed and check.options.weight]
    own = [check for check in lost if name in check.functions]
    later = [check for check in lost if name not in check.functions]
    if not own:
        return Finding(subject, f"passes every check of {name}. Add a case on which it is wrong.")
    if misnamed := _misnamed(
        subject, mistake, results[own[0].options.question], [*results.values()]
    ):
        return misnamed
    paid = any(lab.suite.points[check.id] for check in own)
    for check in later if paid and not _is_constant(student, name) else []:
        if not _meets_nonsense(lab, check, name, wrong):
            fault = (
                f"also costs {check.id}, which follow-through should save. That needs {SOLUTION} "
                f"to call {name} by its name, and not through a table or a default argument."
            )
            return Finding(subject, fault, results[check.options.question].feedback)
    again = listed(list(dict.fromkeys(check.options.question for check in later)))
    return Finding(subject, remark=again and f"{_UNSAVED}: {id}, in {again}")


def _misnamed(
    subject: str, mistake: Mistake, own: QuestionResult, results: list[QuestionResult]
) -> Finding | None:
    if mistake.id not in own.mistakes:
        fault = "is not named. It must return the same answers on every run, and fail a check "
        return Finding(subject, f"{fault}that is not hidden. The feedback is:", own.feedback)
    if others := [id for result in results for id in result.mistakes if id != mistake.id]:
        advice = "Add a case that tells them apart, or make them variants of one mistake."
        return Finding(subject, f"is also named as {listed(others)}. {advice}")
    return None


def _is_constant(student: Trusted, name: str) -> bool:
    replies = [reply for call, reply in student.replies.items() if call[0] == name]
    return len({wire.encode(reply.value, lossy=True) for reply in replies}) == 1


def _meets_nonsense(lab: Lab, check: Check, name: str, wrong: AnyFunction) -> bool:
    """Whether, on one of the check's cases, a function raises or answers in the wrong form."""

    def watched(other: str, function: AnyFunction) -> AnyFunction:
        def call(*arguments: Any) -> Any:
            like = lab.spare.function(other)(*_plain(list(arguments)))
            value = (wrong if other == name else function)(*arguments)
            conform(_plain(value), _plain(like), any_size=True)
            return value

        return call if other in lab.suite.functions else function

    student = _Altered(lab, watched)
    calls = (lab.suite.calls[index] for case in check.cases for index in case.student)
    return any(student.ask(call).failure for call in calls)


def _plain(value: Any) -> Any:
    return wire.decode(wire.encode(value))
