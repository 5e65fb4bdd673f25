"""Which of a student's wrong functions are searched, and with which checks."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress

from grader.assignment.authors_code import TooSlow, time_limit
from grader.assignment.suite import Check
from grader.edits.candidates import REPLACED, TERM
from grader.results import Status
from grader.scoring.follow_through import FollowThrough
from grader.scoring.replay import Verdict
from grader.scoring.suspects.choice import Found
from grader.scoring.suspects.editable import Editable, Version
from grader.scoring.suspects.search import Search
from grader.scoring.suspects.trials import Trials
from grader.scripts.steps import Kind

_TRIES = 9000  # for one function
_TRIES_IN_ALL = 30_000
_SECONDS = 60  # for a hand-in. Only code with very slow steps gets there before the count does
_LEAST_CALLS = 3  # that the checks make. On fewer, a wrong edit may pass by luck
_EDITABLE = Kind.FUNCTION, Kind.CLASS, Kind.METHOD


class Finder:
    def __init__(self, graded: FollowThrough) -> None:
        self._graded, self._suite = graded, graded.assignment.suite
        self._program = graded.student.program
        self._codes: dict[str, Editable] = {}

    def mends(self, wrong: Iterable[str], named: Collection[str]) -> dict[str, Found]:
        """Those that are `named` have a known mistake."""
        names, found = [*filter(self._is_searched, wrong)], dict[str, Found]()
        end = time.monotonic() + _SECONDS
        for name in names:
            others = {
                block for other in names if other != name for block in self.code(other).blocks
            }
            # What is explained already is worth a long search only if it may count twice.
            deepest = (
                REPLACED if name in named and others.isdisjoint(self.code(name).blocks) else TERM
            )
            # Whatever goes wrong here costs a line of feedback, and must cost nothing else.
            with suppress(Exception, TooSlow), time_limit(_SECONDS), self._trials(name) as trials:
                trials.left, trials.end = min(_TRIES, _TRIES_IN_ALL / len(names)), end
                found[name] = self._shared(name, trials, found) or self._own(name, trials, deepest)
        return found

    def code(self, name: str) -> Editable:
        if name not in self._codes:
            functions = self._suite.functions
            self._codes[name] = Editable(self._program, functions[name], functions)
        return self._codes[name]

    def _shared(self, name: str, trials: Trials, found: dict[str, Found]) -> Found | None:
        """An edit that has mended another function, if it mends this one too."""
        for other, (mends, _) in found.items():
            for mend in mends:
                changed = self.code(other).changed(mend)
                blocks = tuple(changed.get(block, block) for block in self.code(name).blocks)
                if (
                    changed.keys() <= {*self.code(name).blocks}
                    and trials.attempt(blocks, 1000).passes
                ):
                    found[other] = Found([mend], is_clear=True)
                    return Found([mend._replace(blocks=blocks)], is_clear=True)
        return None

    def _own(self, name: str, trials: Trials, deepest: int) -> Found:
        # An edit might only make up for a wrong function under it.
        if self._wrong_under(name) and not self._graded.assignment.has_reference:
            return Found([], is_clear=False)

        def is_safe(version: Version) -> bool:
            trials.left += 1
            return trials.passes(version.blocks, self._checks_to_keep(name, version))

        return Search(self.code(name), trials, is_safe).mends(deepest)

    def _checks_to_keep(self, name: str, version: Version) -> list[Check]:
        """Its own, and those that pass of the functions which share what is edited."""
        changed = self.code(name).changed(version).keys()
        right = [o.own.check for o in self._graded.outcomes if o.own.passed]
        sharing = [
            check
            for check in right
            if not (check.options.hidden or name in check.functions)
            and any(changed & self.code(f).blocks for f in check.functions if self._is_theirs(f))
        ]
        return [verdict.check for verdict in self._verdicts(name)] + sharing

    @contextmanager
    def _trials(self, name: str) -> Iterator[Trials]:
        with self._graded.substituted(self._wrong_under(name)) as (student, _):
            yield Trials(self._graded.assignment, student, name, self._verdicts(name))

    def _wrong_under(self, name: str) -> set[str]:
        functions = self._suite.functions
        used = {other for verdict in self._verdicts(name) for other in verdict.check.set_up}
        tops = self._program.may_call(name, {function.top for function in functions.values()})
        tops = (tops | {functions[other].top for other in used}) - {functions[name].top}
        return {n for n, f in functions.items() if f.top in tops and self._graded.is_wrong(n)}

    def _verdicts(self, name: str) -> list[Verdict]:
        verdicts = (outcome.isolated for outcome in self._graded.outcomes)
        return [v for v in verdicts if name in v.check.functions and not v.check.options.hidden]

    def _is_theirs(self, name: str) -> bool:
        return name in self._program.defined_in and self._suite.functions[name].kind in _EDITABLE

    def _is_searched(self, name: str) -> bool:
        verdicts = self._verdicts(name)
        failures = [failure for verdict in verdicts for failure in verdict.failures.values()]
        cases = (case for v in verdicts if v.check.options.weight for case in v.check.cases)
        return (
            self._is_theirs(name)
            and bool(self.code(name).blocks)
            and len({index for case in cases for index in case.student}) >= _LEAST_CALLS
            and any(failure.status is not Status.MISSING for failure in failures)
        )
