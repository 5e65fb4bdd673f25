"""Looking for a smaller failing input than the frozen ones. It changes feedback, never a score."""

import contextlib
import inspect

from grader.assignment.suite import Case, Check
from grader.checking.drawing import draw
from grader.checking.exam import Exam
from grader.checking.store import GRADED_SEED
from grader.checking.student import Student
from grader.checking.trial import Failure
from grader.values import wire

# In bytes of arguments. Below, it is easy to read already. Above, it will never be.
WORTH_SHRINKING = range(300, 20_000)
_ATTEMPTS = 150


class _Enough(BaseException):
    """Not an Exception, so that Hypothesis stops."""


def shrink(exam: Exam, student: Student, check: Check, number: int, failure: Failure) -> Failure:
    """Draw the check's cases again, so that Hypothesis meets the failure and shrinks it."""
    test, target = exam.tests[check.id], check.cases[number].values
    if not hasattr(test, "hypothesis"):
        return failure
    best, attempts = failure, 0
    frozen = {case.values for case in check.cases}

    def take(values: bytes) -> None:
        nonlocal best, attempts
        if values != target and not attempts and values in frozen:
            return  # still on the way to the smallest frozen failure
        attempts += 1
        if attempts > _ATTEMPTS or student.fatal.keys() & check.functions:
            raise _Enough
        found = exam.run(check, Case(values, [], []), student.ask)
        if found and found.status == failure.status:
            best = min(found, best, key=lambda failure: failure.size)  # the later is the simpler
            raise AssertionError

    fixed = inspect.signature(test).parameters
    with contextlib.suppress(_Enough, Exception):
        draw(test, GRADED_SEED, {k: v for k, v in wire.decode(target).items() if k in fixed}, take)
    return best
