"""Which of a student's wrong functions are searched, and with which checks."""

import time
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial

from grader.assignment.authors_code import TooSlow, time_limit
from grader.assignment.suite import Check
from grader.results import Status
from grader.scoring.follow_through import FollowThrough
from grader.scoring.replay import Verdict, replay
from grader.scoring.student import Student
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
        # What is explained already is worth a search only if it may count twice.
        users = Counter(block for name in names for block in self.code(name).blocks)
        names = [
            n for n in names if n not in named or any(users[b] > 1 for b in self.code(n).blocks)
        ]
        end = time.monotonic() + _SECONDS
        for name in names:
            under, tries = self._wrong_under(name), min(_TRIES, _TRIES_IN_ALL / len(names))
            with (
                suppress(Exception, TooSlow),  # the others may still be mended
                time_limit(_SECONDS),
                self._graded.substituted(under) as (student, _),
            ):
                if shared := self._shared(student, name, found):
                    found |= shared
                # With no reference, an edit might only make up for a wrong function under it.
                elif self._graded.assignment.has_reference or not under:
                    verdicts = self._verdicts(name)
                    trials = Trials(self._graded.assignment, student, name, verdicts, tries, end)
                    search = Search(self.code(name), trials, partial(self._passes, student, name))
                    found[name] = search.mends()
        return found

    def code(self, name: str) -> Editable:
        if name not in self._codes:
            functions = self._suite.functions
            self._codes[name] = Editable(self._program, functions[name], functions)
        return self._codes[name]

    def _shared(self, student: Student, name: str, found: dict[str, Found]) -> dict[str, Found]:
        """Where an edit that mends another function mends this one too, it is the one for both."""
        own = self.code(name).blocks
        for other, (mends, _) in found.items():
            for mend in mends:
                changed = self.code(other).changed(mend)
                here = mend._replace(blocks=tuple(changed.get(block, block) for block in own))
                if changed.keys() <= {*own} and self._passes(student, name, here):
                    return {other: Found([mend], True), name: Found([here], True)}
        return {}

    def _passes(self, student: Student, name: str, version: Version) -> bool:
        """As a hand-in of the edited files would, with the right functions that share the edit."""
        checks = [verdict.check for verdict in self._verdicts(name)] + self._sharing(name, version)
        with student.with_program(self.code(name).program(version)) as edited:
            return all(v.passed for v in replay(self._graded.assignment, edited, checks))

    def _sharing(self, name: str, version: Version) -> list[Check]:
        changed = self.code(name).changed(version).keys()
        right = [outcome.own.check for outcome in self._graded.outcomes if outcome.own.passed]
        return [
            check
            for check in right
            if not (check.options.hidden or name in check.functions)
            and any(changed & self.code(f).blocks for f in check.functions if self._is_theirs(f))
        ]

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
            and len({index for case in cases for index in case.student}) >= _LEAST_CALLS
            and any(failure.status is not Status.MISSING for failure in failures)
            and bool(self.code(name).blocks)
        )
