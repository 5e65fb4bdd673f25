"""One mistake costs points once.

A function that fails is run again in a fresh worker, with the reference answering its calls of
the student's wrong functions. It keeps the points that it then earns.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from grader.assignment.loaded import LoadedAssignment
from grader.scoring.replay import Verdict, replay
from grader.scoring.student import Student
from grader.scoring.substitutes import by_reference

Group = tuple[str, ...]  # the functions that a check calls


@dataclass
class Outcome:
    """What became of one check."""

    own: Verdict  # of the code as it was handed in. No text of any other run is ever shown
    counted: Verdict  # the one that decides the points
    isolated: Verdict  # with no wrong function under it, so that it shows a mistake of its own
    uses: set[str] = field(default_factory=set)  # the wrong functions that it was seen to call
    given: set[str] = field(default_factory=set)  # those of them that do not count against it


class FollowThrough:
    """With no `reference`, as in a handout, every verdict stands."""

    def __init__(
        self,
        assignment: LoadedAssignment,
        student: Student,
        reference: Student | None,
        verdicts: list[Verdict],
    ) -> None:
        self.assignment, self._suite = assignment, assignment.suite
        self.student, self._reference = student, reference
        self.outcomes = [Outcome(verdict, verdict, verdict) for verdict in verdicts]
        # For a wrong function that carries no points, the question that it has cost.
        self.charged_in: dict[str, str] = {}
        self._open: dict[Group, list[Outcome]] = {}
        for outcome in self.outcomes:
            self._open.setdefault(tuple(sorted(outcome.own.check.functions)), []).append(outcome)
        for name in self._suite.functions if reference else ():
            self._settle(name, callers=())

    def is_wrong(self, name: str) -> bool:
        return any(name in outcome.counted.blamed for outcome in self.outcomes)

    def _costs_points(self, name: str) -> bool:
        lost = (o.counted.check for o in self.outcomes if name in o.counted.blamed)
        return name in self.charged_in or any(self._suite.points[check.id] for check in lost)

    def _settle(self, name: str, callers: Group) -> None:
        """Make its verdicts final. Those who wait for that are never substituted meanwhile, so
        two functions that leave the work to each other cannot both gain."""
        for group in [group for group in self._open if name in group]:
            if outcomes := self._open.pop(group, None):
                self._follow(group, outcomes, (*callers, *group))

    def _follow(self, group: Group, outcomes: list[Outcome], callers: Group) -> None:
        own, program = [outcome.own for outcome in outcomes], self.student.program
        if all(verdict.passed for verdict in own):
            return
        wrong = {name for name in self._suite.functions if self.is_wrong(name)} - {*callers}
        wrong = {o for f in group if f in program.defined_in for o in program.may_call(f, wrong)}
        while True:
            isolated, uses = self._rerun(own, wrong)
            for name in filter(uses.__contains__, self._suite.functions):
                self._settle(name, callers)
            # Only a function that is wrong in the end may be substituted.
            if not (mended := {name for name in uses if not self.is_wrong(name)}):
                break
            wrong -= mended

        counted, given = isolated, uses
        if free := {name for name in uses if not self._costs_points(name)}:
            counted, given = self._rerun(own, wrong - free)
            if self._worth(counted)[0] < self._worth(isolated)[0]:
                self.charged_in |= dict.fromkeys(free, own[0].check.options.question)
        finished = not any(verdict.unfinished for verdict in counted + isolated)
        if finished and self._worth(counted) < self._worth(own):  # it makes up for a wrong one
            counted, isolated, given = own, own, set()
        for outcome, verdict, alone in zip(outcomes, counted, isolated, strict=True):
            outcome.counted, outcome.isolated = verdict, alone
            outcome.uses, outcome.given = uses, given

    def _rerun(self, own: list[Verdict], names: Collection[str]) -> tuple[list[Verdict], set[str]]:
        """The verdicts with these functions substituted, and those of them that were called."""
        if not (names and self._reference):
            return own, set()
        with self._reference.again({}) as reference:
            substitutes = {n: by_reference(self._suite, reference, self.student, n) for n in names}
            with self.student.again(substitutes) as student:
                verdicts = replay(self.assignment, student, [verdict.check for verdict in own])
        # A second try with nothing changed is no follow-through.
        counts = student.used or any(verdict.unfinished for verdict in verdicts)
        return verdicts if counts else own, student.used

    def _worth(self, verdicts: list[Verdict]) -> tuple[float, int]:
        passed = [self._suite.points[verdict.check.id] for verdict in verdicts if verdict.passed]
        return round(sum(passed), 9), len(passed)
