"""Replaying the frozen cases to one student."""

from dataclasses import dataclass, field

from grader.assignment.suite import Case, Check, Suite
from grader.checking.exam import Exam
from grader.checking.student import Student
from grader.checking.trial import Failure
from grader.errors import GraderError
from grader.results import Status
from grader.values import wire
from grader.values.compare import same


@dataclass
class Verdict:
    check: Check
    failures: dict[int, Failure] = field(default_factory=dict)  # by case
    blamed: list[str] = field(
        default_factory=list
    )  # which of its functions the failures are due to
    error: str = ""  # the check itself broke
    constant: bool = False  # it calls a function that ignores its arguments
    given: list[str] = field(default_factory=list)  # right, on top of these wrong functions

    @property
    def passed(self) -> bool:
        return bool(self.given) or not (self.failures or self.error or self.constant)


def replay(exam: Exam, student: Student, checks: list[Check]) -> list[Verdict]:
    calls = exam.suite.calls
    student.prefetch(calls[i] for check in checks for case in check.cases for i in case.student)
    return [_verdict(exam, student, check) for check in checks]


def _verdict(exam: Exam, student: Student, check: Check) -> Verdict:
    verdict = Verdict(check)
    for number, case in enumerate(check.cases):
        if check.options.weight and _as_frozen(exam.suite, student, case):
            continue
        try:
            failure = exam.run(check, case, student.ask)
        except GraderError:
            raise
        except Exception as error:
            verdict.error = verdict.error or f"{check.id} raised {type(error).__name__}"
            continue
        if failure:
            verdict.failures[number] = failure
            if failure.status not in (Status.WRONG, Status.RAISED):
                break
    if not verdict.passed:
        verdict.blamed = _differing(exam, verdict) or check.functions
    return verdict


def _as_frozen(suite: Suite, student: Student, case: Case) -> bool:
    """Whether every answer is the reference's, bit for bit. The check passed on just those when
    it was frozen, so running it again would tell nothing. (A check of form keeps no answers.)"""
    for index in case.student:
        reply = student.replies.get(suite.calls[index])
        if reply is None or reply.encoded != suite.answers[index]:
            return False
    return True


def _differing(exam: Exam, verdict: Verdict) -> list[str]:
    """The functions whose answers, in the failed cases, are not the reference's."""
    names = set()
    for call, reply in (made for failure in verdict.failures.values() for made in failure.calls):
        if call[0] not in names and (index := exam.suite.index.get(call)) is not None:
            right = wire.decode(exam.suite.answers[index])
            if reply.failure or not same(reply.value, right, rtol=1e-7, atol=1e-10):
                names.add(call[0])
    return [name for name in verdict.check.functions if name in names]


def mark_constants(exam: Exam, student: Student, verdicts: list[Verdict]) -> None:
    """A function that ignores its arguments earns nothing, not even where it happens to fit."""
    for name in sorted({name for v in verdicts if v.failures for name in v.blamed}):
        own = [verdict for verdict in verdicts if name in verdict.check.functions]
        indices = [i for verdict in own for case in verdict.check.cases for i in case.student]
        if _is_constant(exam, student, [i for i in indices if exam.suite.calls[i][0] == name]):
            for verdict in own:
                verdict.constant, verdict.blamed = True, verdict.blamed or [name]


def _is_constant(exam: Exam, student: Student, indices: list[int]) -> bool:
    replies = [student.ask(exam.suite.calls[index]) for index in indices]
    first = replies[0].value
    if any(r.failure or not same(r.value, first, rtol=0, atol=0, equal_nan=True) for r in replies):
        return False
    right = [wire.decode(exam.suite.answers[index]) for index in indices]
    return not all(same(answer, right[0], rtol=1e-7, atol=0) for answer in right)
