"""One mistake costs points once.

A function that fails is run again in a fresh worker, with the reference answering its calls of
the student's wrong functions. It keeps the points that it then earns.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from grader.assignment.loaded import LoadedAssignment
from grader.scoring.replay import Verdict, replay
from grader.scoring.student import Student
from grader.scoring.substitutes import ByReference

Names = tuple[str, ...]  # the functions that a check calls
Rerun = tuple[list[Verdict], set[str], bool]  # with the wrong functions called, and `mixed`


@dataclass
class Outcome:
    """What became of one check."""

    own: Verdict  # of the code as it was handed in. No text of any other run is ever shown
    counted: Verdict  # the one that decides the points
    isolated: Verdict  # with no wrong function under it, so that it shows a mistake of its own
    uses: set[str] = field(default_factory=set)  # the wrong functions that it was seen to call
    given: set[str] = field(default_factory=set)  # those of them that do not count against it
    mixed: bool = False  # the reference could not take every call, so their own took some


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
        # For a wrong function that costs no points itself, the question that it has cost.
        self.charged_in: dict[str, str] = {}
        self._open: dict[Names, list[Outcome]] = {}
        for outcome in self.outcomes:
            self._open.setdefault(tuple(sorted(outcome.own.check.functions)), []).append(outcome)
        for name in self._suite.functions if reference else ():
            self._settle(name, callers=())

    def is_wrong(self, name: str) -> bool:
        return any(name in outcome.counted.blamed for outcome in self.outcomes)

    def _costs_points(self, name: str, caller: str) -> bool:
        """A bonus that is not attempted in earnest costs nothing, so it cannot do required work."""
        verdicts = [o.counted for o in self.outcomes if name in o.counted.check.functions]
        question_of = self._suite.config.question_of
        if question_of(name).bonus > question_of(caller).bonus and not self._worth(verdicts)[0]:
            return name in self.charged_in
        lost = (verdict.check for verdict in verdicts if name in verdict.blamed)
        return name in self.charged_in or any(self._suite.points[check.id] for check in lost)

    def _settle(self, name: str, callers: Names) -> None:
        """Make its verdicts final. Those who wait for that are never substituted meanwhile, so
        two functions that leave the work to each other cannot both gain."""
        for group in [group for group in self._open if name in group]:
            if outcomes := self._open.pop(group, None):
                self._follow(group, outcomes, (*callers, *group))

    def _follow(self, group: Names, outcomes: list[Outcome], callers: Names) -> None:
        own, program = [outcome.own for outcome in outcomes], self.student.program
        if all(verdict.passed for verdict in own):
            return
        wrong = {name for name in self._suite.functions if self.is_wrong(name)} - {*callers}
        wrong = {o for f in group if f in program.defined_in for o in program.may_call(f, wrong)}
        while True:
            isolated, uses, mixed = self._rerun(own, wrong)
            for name in filter(uses.__contains__, self._suite.functions):
                self._settle(name, callers)
            # Only a function that is wrong in the end may be substituted.
            if not (mended := {name for name in uses if not self.is_wrong(name)}):
                break
            wrong -= mended

        counted, given = isolated, uses
        if free := {name for name in uses if not self._costs_points(name, group[0])}:
            counted, given, _ = self._rerun(own, wrong - free)
            if self._worth(counted)[0] < self._worth(isolated)[0]:
                self.charged_in |= dict.fromkeys(free, own[0].check.options.question)
        finished = not any(verdict.unfinished for verdict in counted + isolated)
        if finished and self._worth(counted) < self._worth(own):  # it makes up for a wrong one
            counted, isolated, given = own, own, set()
        for outcome, verdict, alone in zip(outcomes, counted, isolated, strict=True):
            outcome.counted, outcome.isolated = verdict, alone
            outcome.uses, outcome.given, outcome.mixed = uses, given, mixed

    def _rerun(self, own: list[Verdict], names: Collection[str], guess: Any = None) -> Rerun:
        if not (names and self._reference):
            return own, set(), False
        with self._reference.again({}) as reference, self.student.again({}) as theirs:
            theirs.fatal = dict(self.student.fatal)  # what hung once is not waited for again
            substitutes = {
                name: ByReference(self._suite, name, reference, theirs, self.student, guess)
                for name in names
            }
            with self.student.again(substitutes) as student:
                verdicts = replay(self.assignment, student, [verdict.check for verdict in own])
        # A second try with nothing changed is no follow-through.
        counts = student.used or any(verdict.unfinished for verdict in verdicts)
        declined = {name for name, substitute in substitutes.items() if substitute.declined}
        runs = [(verdicts if counts else own, student.used | declined, bool(declined))]
        # Where nothing shows which kind of vector their code counts on, the other is tried too.
        caller, guessed = own[0].check.functions[0], any(s.guessed for s in substitutes.values())
        fails = caller not in student.fatal and any(verdict.failures for verdict in verdicts)
        if guess is None and guessed and fails:
            runs.append(self._rerun(own, names, student.language(caller).other_vector))
        return max(runs, key=lambda run: self._worth(run[0]))

    def _worth(self, verdicts: list[Verdict]) -> tuple[float, int]:
        passed = [self._suite.points[verdict.check.id] for verdict in verdicts if verdict.passed]
        return round(sum(passed), 9), len(passed)
