"""Keeping the graded answers out of the cases that are handed out."""

from collections.abc import Iterable

from grader.assignment.suite import Case, Check, Suite
from grader.scripts.steps import Call, Kind, Reply, answer_in
from grader.values import wire

Steps = list[tuple[Call, Reply]]
_NO_ARGUMENTS = wire.encode([])


class GradedCases:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._scripts = {
            _script(check, case, ((suite.calls[i], suite.answers[i]) for i in case.student))
            for check in suite.checks
            for case in check.cases
            if case.is_script
        }

    def tells(self, check: Check, case: Case, theirs: Steps, ours: Steps) -> bool:
        """Whether recording a public case, with these steps of `student` and of `reference`, would
        give a graded answer away."""
        student, reference = ([call for call, _ in steps] for steps in (theirs, ours))
        answered = reference + student * bool(check.options.weight)  # with no weight, none are kept
        if any(map(self._has_one_value, answered)):
            return True
        if check.options.random:  # whose answers are no secret
            return False
        if case.is_script:
            steps = ((call, answer_in(reply)) for call, reply in theirs)
            return bool(answered) and _script(check, case, steps) in self._scripts
        return any(call in self._suite.index for call in answered)

    def _has_one_value(self, call: Call) -> bool:
        """As a variable has, whatever else the case holds."""
        is_function = self._suite.kinds.get(call.function) is Kind.FUNCTION
        is_bare = call.operation == "call" and call.arguments == _NO_ARGUMENTS
        return call.operation == "read" or (is_function and is_bare)


def _script(check: Check, case: Case, steps: Iterable[tuple[Call, bytes]]) -> tuple[object, ...]:
    """What is left of it without its seed. What it hands over shows only in the answers."""
    steps = list(steps)
    answers = [answer for call, answer in steps if call.hands_over]
    return check.id, case.values, *((call.function, call.arguments) for call, _ in steps), *answers
