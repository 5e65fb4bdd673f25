"""One mistake costs points once.

A function that fails is run again in a fresh worker, with the reference answering its calls of
the student's wrong functions. It keeps the points that it then earns.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from grader.assignment.loaded import LoadedAssignment
from grader.scoring.by_reference import ByReference, Form
from grader.scoring.replay import Verdict, replay
from grader.scoring.student import Student, Substitute
from grader.scoring.substitutes import by_script, by_value
from grader.scripts.steps import Kind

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
        reference: Callable[[], Student] | None,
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

    @contextmanager
    def substituted(
        self, names: Collection[str], form: Form = Form.THEIRS
    ) -> Iterator[tuple[Student, dict[str, ByReference]]]:
        """Their code in new workers, with the reference for `names`, and those of the substitutes
        that are plain functions."""
        if not (names and self._reference):
            with self.student.again() as student:
                yield student, {}
            return
        tops = {self._suite.functions[name].top for name in names}
        with ExitStack() as stack:
            # Two of the reference, since one may be waiting for a callback that needs the other.
            plain, scripted, theirs = (
                stack.enter_context(whom.again({}))
                for whom in (self._reference(), self._reference(), self.student)
            )
            theirs.fatal = dict(self.student.fatal)  # what hung once is not waited for again
            functions = {
                name: ByReference(self._suite, name, plain, theirs, self.student, form)
                for name in names
                if self._suite.functions[name].kind is Kind.FUNCTION
            }
            steps = by_script(scripted, tops)
            substitutes = dict.fromkeys(tops, steps)
            substitutes |= {name: _either(by_value(f), steps) for name, f in functions.items()}
            yield stack.enter_context(self.student.again(substitutes)), functions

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
        own = [outcome.own for outcome in outcomes]
        if all(verdict.passed for verdict in own):
            return
        wrong = self._wrong_under(own, callers)
        while True:
            isolated, uses, mixed = self._put_right(own, wrong)
            for name in filter(uses.__contains__, self._suite.functions):
                self._settle(name, callers)
            # Only a function that is wrong in the end may be substituted.
            if not (mended := {name for name in uses if not self.is_wrong(name)}):
                break
            wrong -= mended

        counted, given = isolated, uses
        if free := {name for name in uses if not self._costs_points(name, group[0])}:
            counted, given, _ = self._put_right(own, wrong - free)
            if self._worth(counted)[0] < self._worth(isolated)[0]:
                self.charged_in |= dict.fromkeys(free, own[0].check.options.question)
        finished = not any(verdict.unfinished for verdict in counted + isolated)
        if finished and self._worth(counted) < self._worth(own):  # it makes up for a wrong one
            counted, isolated, given = own, own, set()
        for outcome, verdict, alone in zip(outcomes, counted, isolated, strict=True):
            outcome.counted, outcome.isolated = verdict, alone
            outcome.uses, outcome.given, outcome.mixed = uses, given, mixed

    def _wrong_under(self, own: list[Verdict], callers: Names) -> set[str]:
        """The wrong names that these checks may come to use. A class is replaced whole, and never
        under one of its own methods, since they share what is private to it."""
        functions, program = self._suite.functions, self.student.program
        waiting = {functions[name].top for name in callers}
        wrong = {
            name: function.top
            for name, function in functions.items()
            if self.is_wrong(name)
            and function.top not in waiting
            and function.kind is not Kind.PROGRAM
        }
        used = {n for verdict in own for n in verdict.check.uses}
        reached = {functions[name].top for name in used}
        reached |= {
            o for f in used if f in program.defined_in for o in program.may_call(f, wrong.values())
        }
        return {name for name, top in wrong.items() if top in reached}

    def _put_right(self, own: list[Verdict], wrong: set[str]) -> Rerun:
        """A right function that makes up for a wrong one would be spoilt by the substitute, and
        would spoil its callers. So it is replaced too."""
        verdicts, uses, _ = run = self._rerun(own, wrong)
        if not uses or all(verdict.passed for verdict in verdicts):
            return run
        functions, program = self._suite.functions, self.student.program
        called = {o for name in own[0].check.functions for o in program.may_call(name, functions)}
        if not (spoilt := {name for name in called if self._makes_up_for(name, uses)}):
            return run
        verdicts, more, mixed = self._rerun(own, wrong | spoilt)
        return max(run, (verdicts, uses | more - spoilt, mixed), key=lambda r: self._worth(r[0]))

    def _makes_up_for(self, name: str, wrong: set[str]) -> bool:
        own = [outcome.own for outcome in self.outcomes if name in outcome.own.check.functions]
        is_right = bool(own) and all(verdict.passed for verdict in own)
        if not (is_right and self.student.program.may_call(name, wrong)):
            return False
        return not all(verdict.passed for verdict in self._rerun(own, wrong)[0])

    def _rerun(self, own: list[Verdict], names: Collection[str], form: Form = Form.THEIRS) -> Rerun:
        if not (names and self._reference):
            return own, set(), False
        with self.substituted(names, form) as (student, functions):
            verdicts = replay(self.assignment, student, [verdict.check for verdict in own])
        used = {name for name in names if self._suite.functions[name].top in student.used}
        # A second try with nothing changed is no follow-through.
        counts = used or any(verdict.unfinished for verdict in verdicts)
        declined = {name for name, function in functions.items() if function.declined}
        runs = [(verdicts if counts else own, used | declined, bool(declined))]
        # Nothing shows which form the caller counts on, so where it fails the others are tried.
        for other in Form:
            fails = any(verdict.failures for verdict in runs[-1][0])
            is_new = any(other in function.worth_trying for function in functions.values())
            if fails and is_new and own[0].check.functions[0] not in student.fatal:
                runs.append(self._rerun(own, names, other))
        return max(runs, key=lambda run: self._worth(run[0]))

    def _worth(self, verdicts: list[Verdict]) -> tuple[float, int]:
        passed = [self._suite.points[verdict.check.id] for verdict in verdicts if verdict.passed]
        return round(sum(passed), 9), len(passed)


def _either(alone: Substitute, in_a_script: Substitute) -> Substitute:
    return lambda call, call_back: (in_a_script if call.key else alone)(call, call_back)
