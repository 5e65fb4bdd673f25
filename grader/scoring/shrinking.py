"""Finding a smaller input on which a check fails in the same way."""

import contextlib

from grader.assignment.judging import Failure
from grader.assignment.loaded import LoadedAssignment
from grader.assignment.suite import GRADED_SEED, Case, Check
from grader.scoring.student import Student
from grader.values import wire

_ATTEMPTS = 150


class _Enough(BaseException):
    """Not an Exception, so that Hypothesis stops."""


def shrink(
    assignment: LoadedAssignment, student: Student, check: Check, case: Case, failure: Failure
) -> Failure:
    """Draw the check's cases again, so that Hypothesis meets the failure and shrinks it."""
    from grader.assignment.drawing import draw  # a handout needs no Hypothesis

    test, target = assignment.tests[check.id], case.values
    if not hasattr(test, "hypothesis"):
        return failure
    best, attempts = failure, 0
    frozen = {other.values for other in check.cases}

    def take(values: bytes) -> None:
        nonlocal best, attempts
        if values != target and not attempts and values in frozen:
            return  # still on the way to the smallest frozen failure
        attempts += 1
        if attempts > _ATTEMPTS or student.fatal.keys() & check.functions:
            raise _Enough
        found = assignment.run(check, Case(values, [], [], case.seed), student.ask)
        if found and (found.status, found.returned) == (failure.status, failure.returned):
            best = min(found, best, key=lambda failure: failure.size)  # the later is the simpler
            raise AssertionError

    with contextlib.suppress(_Enough, Exception):
        draw(test, GRADED_SEED, wire.decode(target), take)  # what is drawn replaces its own
    return best
