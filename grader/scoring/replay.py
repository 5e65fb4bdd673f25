"""Replaying the frozen cases to one student."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.assignment.authors_code import TooSlow, blame, time_limit
from grader.assignment.judging import Failure
from grader.assignment.loaded import LoadedAssignment
from grader.assignment.suite import Case, Check, Suite
from grader.errors import GraderError
from grader.results import Status
from grader.scoring.student import FATAL, Student
from grader.scripts.steps import Answer, Call, Reply
from grader.values import wire
from grader.values.arrays import sole_value
from grader.values.compare import may_be_rounding, same
from grader.values.forms import conform
from grader.values.mismatch import Mismatch
from grader.values.wire import Link, Opaque, Raised

NEEDS_ATOL = (
    "expects an answer so near 0 that it may be only rounding. Its author must give `expect` an "
    "atol: 1e-9 if that answer is meant as 0, or 0 if its size matters"
)


@dataclass
class Verdict:
    check: Check
    replies: Mapping[Call, Reply]  # all those of the run that it belongs to
    failures: dict[int, Failure] = field(default_factory=dict)  # by case
    blamed: list[str] = field(default_factory=list)  # the functions that the failures are due to
    error: str = ""  # the check itself broke
    constant: bool = False  # it calls a function that ignores its arguments
    forbidden: dict[str, str] = field(default_factory=dict)  # what the code called, and where

    @property
    def passed(self) -> bool:
        return not (self.failures or self.error or self.constant or self.forbidden)

    @property
    def unfinished(self) -> str:
        """Why it can neither pass nor fail, where that is so."""
        stopped = (f for f in self.failures.values() if f.status is Status.NOT_GRADED)
        return next((failure.calls[-1][1].message for failure in stopped), "")


def replay(assignment: LoadedAssignment, student: Student, checks: list[Check]) -> list[Verdict]:
    calls, verdicts = assignment.suite.calls, []
    for hidden in (False, True):  # hidden ones last, so that nothing which is shown can quote them
        some = [check for check in checks if check.options.hidden == hidden]
        alone = (case for check in some for case in check.cases if not case.is_script)
        student.prefetch(calls[index] for case in alone for index in case.student)
        verdicts += [_verdict(assignment, student, check) for check in some]
    # A function that ignores its arguments earns nothing, not even where it happens to fit.
    for name in sorted({name for v in verdicts if v.failures for name in v.blamed}):
        if _is_constant(assignment.suite, student, name):
            for verdict in (v for v in verdicts if name in v.check.functions):
                verdict.constant, verdict.blamed = True, verdict.blamed or [name]
    return verdicts


def _verdict(assignment: LoadedAssignment, student: Student, check: Check) -> Verdict:
    verdict = Verdict(check, student.replies)
    try:
        with time_limit(assignment.check_seconds):
            _run_cases(assignment, student, verdict)
    except TooSlow as error:
        student.close()  # it may be in the middle of a call
        verdict.error = blame(error, assignment.folder, assignment.folder)
        verdict.error = verdict.error.removeprefix(str(assignment.folder)).lstrip("/\\")
    if verdict.failures and all(map(is_undecided, verdict.failures.values())):
        verdict.failures, verdict.error = {}, f"{check.id} {NEEDS_ATOL}"
    if not verdict.passed:
        verdict.blamed = _differing(assignment.suite, verdict) or check.functions
        verdict.blamed = verdict.blamed + _unread(assignment.suite, verdict)
    return verdict


def is_undecided(failure: Failure) -> bool:
    compared = failure.mismatch and failure.mismatch.comparison
    return bool(compared and may_be_rounding(compared))


def _run_cases(assignment: LoadedAssignment, student: Student, verdict: Verdict) -> None:
    check = verdict.check
    forbidden = assignment.suite.config.question(check.options.question).forbid

    def ask(call: Call, answer: Answer | None) -> Reply:
        reply = student.ask(call, answer)
        if reply.forbidden and not any(map(call.is_of, check.set_up)):
            for name in filter(reply.forbidden.__contains__, forbidden):
                verdict.forbidden.setdefault(name, reply.forbidden[name])
        return reply

    for number, case in enumerate(check.cases):
        if check.options.weight and _as_frozen(assignment.suite, student, case):
            continue
        try:
            failure = assignment.run(check, case, ask)
        except GraderError:
            raise
        except Exception as error:
            verdict.error = verdict.error or f"{check.id} raised {type(error).__name__}"
            continue
        if failure:
            verdict.failures[number] = failure
            if failure.status in FATAL:
                return


def _as_frozen(suite: Suite, student: Student, case: Case) -> bool:
    """Whether every answer is the reference's, bit for bit. The check passed on just those when
    it was frozen, so running it again would tell nothing. (One with no weight may keep none.)"""
    if case.is_script:  # a script is taken step by step, as the check runs
        return False
    for index in case.student:
        reply = student.replies.get(suite.calls[index])
        if reply is None or reply.forbidden or not _gives(reply, suite.answers[index]):
            return False
    return True


def _gives(reply: Reply, answer: bytes) -> bool:
    """Octave's replies have no encoding, so they are compared in the form that the check gets."""
    if reply.encoded or reply.failure:
        return reply.encoded == answer
    try:
        return wire.encode(conform(reply.value, wire.decode(answer)), lossy=True) == answer
    except Mismatch:
        return False


def _differing(suite: Suite, verdict: Verdict) -> list[str]:
    """The functions whose answers, in the failed cases, are not the reference's."""
    differing: dict[str, Call] = {}
    for failure in verdict.failures.values():
        # What a script's earlier steps give may be the student's own business, as a cache is.
        is_last = failure.returned or failure.status is not Status.WRONG
        for call, reply in failure.calls[-1 if is_last else 0 :]:
            index = suite.index.get(call)
            if call.function in differing or index is None:
                continue
            if reply.failure or not same(reply.value, wire.decode(suite.answers[index])):
                differing[call.function] = call
    return [n for n in verdict.check.functions if any(c.is_of(n) for c in differing.values())]


def _unread(suite: Suite, verdict: Verdict) -> list[str]:
    """The variables that a failed check did not come to. They are often set in one statement."""
    others = (n for n in verdict.check.functions if n not in verdict.blamed)
    variables = [name for name in others if name in suite.config.variables]
    return [n for n in variables if all(call.function != n for call in verdict.replies)]


def _is_constant(suite: Suite, student: Student, name: str) -> bool:
    """Whether it answers with one value, if only to fill an array, where the reference does not."""
    by_chance = {
        i for c in suite.checks if c.options.random for case in c.cases for i in case.student
    }
    calls = {i: suite.calls[i] for i in suite.calls_of[name] if i not in by_chance}
    replies = {i: student.replies.get(call) for i, call in calls.items() if not call.in_place}
    answers = {i: reply.value for i, reply in replies.items() if reply and not reply.failure}
    right = {i: wire.decode(suite.answers[i]) for i in answers}
    # A step that gives an object, or should raise, has no value to be constant.
    kept = [i for i in right if not isinstance(right[i], Link | Opaque | Raised | None)]

    def is_one(values: Iterable[Any]) -> bool:
        each = (wire.encode(sole_value(value), lossy=True) for value in values)
        first = next(each, None)
        return all(other == first for other in each)

    return is_one(answers[i] for i in kept) and not is_one(right[i] for i in kept)
