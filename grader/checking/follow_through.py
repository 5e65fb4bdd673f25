"""One mistake costs points once.

A check that failed passes after all if the student's function does what a right solution's logic
does when it is run on top of the student's own, wrong, earlier functions.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from functools import partial
from itertools import combinations, islice
from typing import Any
from unittest.mock import patch

from grader.assignment.answers import Answers
from grader.assignment.suite import Call, Case, Check
from grader.checking.exam import Exam
from grader.checking.replay import Verdict
from grader.checking.student import Student
from grader.checking.trial import Answer, Unanswered
from grader.errors import GraderError
from grader.values import wire
from grader.values.compare import Mismatch, conform, same

_MOST_SUBSETS = 15
_MOST_REPEATS = 20_000  # of one call. Right logic may loop for ever on top of a wrong function
Namespace = dict[str, Any]


class FollowThrough:
    def __init__(
        self, exam: Exam, answers: Answers, student: Student, verdicts: list[Verdict]
    ) -> None:
        self._exam, self._answers, self._student, self._verdicts = exam, answers, student, verdicts

    def give_credit(self) -> None:
        """Set `given` on each verdict that deserves it, earlier functions first."""
        for verdict in sorted(self._verdicts, key=lambda v: len(self._earlier(v.check))):
            if verdict.failures and not verdict.constant and self._returned(verdict):
                verdict.given = self._excuse(verdict)

    def mistakes(self, function: str, verdicts: list[Verdict]) -> list[str]:
        """The known mistakes that match, if they too are run on top of the student's functions."""
        failed = [v for v in verdicts if v.check.names_mistakes and not v.check.options.ties]
        failed = [v for v in failed if not v.passed and function in v.check.functions]
        if not failed or not all(map(self._returned, failed)):
            return []
        wrong, sound = self._foundations(failed[0].check)
        cases = [v.check.cases[number] for v in failed for number in v.failures]

        def matches(variant: Callable[..., Any]) -> bool:
            namespace = vars(self._answers.solution)
            with self._on_top_of(
                [*wrong, *sound], [namespace, getattr(variant, "__globals__", {})]
            ):
                return all(
                    self._equal(c, _answering(namespace | {function: variant})) for c in cases
                )

        own = [m for m in self._answers.mistakes if m.function == function and wrong and cases]
        return [mistake.id for mistake in own if any(map(matches, mistake.variants))]

    def inherits(self, function: str, earlier: list[str], verdicts: list[Verdict]) -> bool:
        """Whether `earlier` functions explain its wrong answers, though that earns no credit."""
        failed = [v for v in verdicts if not v.passed and not v.check.options.ties]
        failures = [failure for verdict in failed for failure in verdict.failures.values()]
        calls = [call for failure in failures for call, _ in failure.calls if call[0] == function]

        def agrees(call: Call, logic: Namespace) -> bool:
            reply = self._student.ask(call)
            try:
                ours = _answering(logic)(call)
            except GraderError:
                raise
            except Exception:
                return bool(reply.failure)
            return same(reply.value, ours, rtol=1e-7, atol=1e-10, equal_nan=True)

        for logic in self._logics(alternatives=True) if earlier and calls else ():
            with self._on_top_of(earlier, [logic], nonsense=True):
                if all(agrees(call, logic) for call in calls):
                    return True
        return False

    def _excuse(self, verdict: Verdict) -> list[str]:
        wrong, sound = self._foundations(verdict.check)
        cases = [verdict.check.cases[number] for number in verdict.failures]
        for subset in islice(_subsets(wrong), _MOST_SUBSETS):
            # Only an alternative may tie two functions together. That holds for a student who tied
            # them too, and not for one who wrote the same junk twice.
            tied = all(
                any(self._student.shares_code(own, name) for own in verdict.check.functions)
                for name in subset
            )
            # A sound function may still differ from ours where a wrong one leads it, as on log(0).
            for swapped in dict.fromkeys([(*subset, *sound), subset]):
                for logic in self._logics(alternatives=tied):
                    with self._on_top_of(swapped, [logic]) as used:
                        if all(self._fits(verdict.check, case, logic) for case in cases):
                            return [name for name in subset if name in used] or list(subset)
        return []

    def _logics(self, *, alternatives: bool) -> Iterator[Namespace]:
        yield vars(self._answers.solution)
        yield from map(vars, self._answers.alternatives if alternatives else [])

    def _earlier(self, check: Check) -> list[str]:
        names = (name for f in check.functions for name in self._exam.suite.builds_on[f])
        return [name for name in dict.fromkeys(names) if name not in check.functions]

    def _foundations(self, check: Check) -> tuple[list[str], list[str]]:
        """The student's earlier functions that are wrong and paid for, and those that are right."""
        wrong, sound = [], []
        for name in self._earlier(check):
            own = [verdict for verdict in self._verdicts if name in verdict.check.functions]
            if not own or name in self._student.fatal or any(v.constant for v in own):
                continue
            if any(name in v.blamed and self._exam.suite.points[v.check.id] for v in own):
                wrong.append(name)
            elif not any(name in verdict.blamed for verdict in own):
                sound.append(name)
        return wrong, sound

    def _returned(self, verdict: Verdict) -> bool:
        return not any(r.failure for f in verdict.failures.values() for _, r in f.calls)

    @contextmanager
    def _on_top_of(
        self, names: Iterable[str], namespaces: list[Namespace], nonsense: bool = False
    ) -> Iterator[set[str]]:
        """Put the student's functions in place of ours. Yields those that get called."""
        used: set[str] = set()
        repeats: Counter[Call] = Counter()

        def theirs(name: str, *arguments: Any) -> Any:
            used.add(name)
            encoded = wire.encode(list(arguments))
            reply = self._student.ask((name, encoded))
            repeats[name, encoded] += 1
            if reply.failure or repeats[name, encoded] > _MOST_REPEATS:
                raise Unanswered
            like = self._answers.function(name)(*wire.decode(encoded))
            try:
                return conform(reply.value, like, any_size=True)
            except Mismatch:
                if not nonsense:
                    raise
                return deepcopy(reply.value)

        stand_ins = {name: partial(theirs, name) for name in names}
        with ExitStack() as stack:
            for namespace in namespaces:
                stack.enter_context(patch.dict(namespace, stand_ins))
            yield used

    def _fits(self, check: Check, case: Case, logic: Namespace) -> bool:
        """Equal outputs cover fixed values. Running the check again covers a choice among ties."""
        reference = _answering(vars(self._answers.reference) | logic)
        if self._equal(case, reference):
            return True
        try:
            return self._exam.run(check, case, self._student.ask, reference) is None
        except GraderError:
            raise
        except Exception:
            return False

    def _equal(self, case: Case, reference: Answer) -> bool:
        for call in (self._exam.suite.calls[index] for index in case.student):
            reply = self._student.ask(call)
            try:
                if reply.failure or not same(reply.value, reference(call), rtol=1e-7, atol=1e-10):
                    return False
            except GraderError:
                raise
            except Exception:  # the earlier function raised, or returned nonsense
                return False
        return True


def _answering(namespace: Mapping[str, Any]) -> Answer:
    def answer(call: Call) -> Any:
        return wire.decode(wire.encode(namespace[call[0]](*wire.decode(call[1]))))

    return answer


def _subsets(names: list[str]) -> Iterator[tuple[str, ...]]:
    """All of them first, since a student usually calls their own functions."""
    for size in dict.fromkeys([len(names), *range(1, len(names))]) if names else ():
        yield from combinations(names, size)
