"""Trying edited code on a function's checks, as cheaply as will show that it is still wrong."""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import convert

from grader.assignment.judging import Failure
from grader.assignment.loaded import LoadedAssignment
from grader.assignment.suite import Case, Check
from grader.edits.tree import TOO_LONG, Block
from grader.errors import GraderError
from grader.languages.adapter import Work
from grader.results import Status
from grader.scoring.replay import Verdict, replay
from grader.scoring.student import Student
from grader.scripts.steps import Call, Reply
from grader.values.arrays import flattened
from grader.values.compare import accepts
from grader.values.mismatch import Comparison

_SAMPLE = 8  # cases that an edit must pass before it is given them all
_SMALL = 2000  # bytes of arguments
_STEPS_A_TRY = 250  # a run that takes more counts as several tries
_BYTES_A_TRY = 20_000
_TRIES_A_STOP = 800  # where the worker had to be ended


class Spent(Exception):
    """No try is left."""


class Trial(NamedTuple):
    passes: bool = False
    too_long: bool = False  # it may yet pass, with more steps
    progress: tuple[int, float] = (0, 0)  # cases of the sample passed, and nearness on the first


class _Probe(NamedTuple):
    check: Check
    case: Case
    size: int


class Trials:
    """`verdicts` are those of the code as it stands, and at least one has a failure.

    Its methods raise Spent after that many `tries`, or at `end`, by time.monotonic.
    """

    def __init__(
        self,
        assignment: LoadedAssignment,
        student: Student,
        name: str,
        verdicts: list[Verdict],
        tries: float,
        end: float,
    ) -> None:
        self._left, self._end = tries, end
        self._assignment, self._student, self._name = assignment, student, name
        self._checks = [verdict.check for verdict in verdicts]
        self._all = [self._probe(check, case) for check in self._checks for case in check.cases]
        failing = self._failing(verdicts)
        small = [probe for probe in failing if probe.size < _SMALL] or failing[:1]
        # The very smallest are often all zeros, on which much that is wrong passes.
        self._firsts = small[len(small) // 3 :][:_SAMPLE]
        self._first = self._firsts[0]  # the case that every edit is given
        self._telling: tuple[Call, int | None, Comparison] | None = None  # in that case
        others = [p for p in self._all if p.size < _SMALL and p not in failing]
        self._sample = _spread(small) + _spread(others)

    def watch(self, blocks: Sequence[Block]) -> set[tuple[str, int]] | None:
        """Run the code as it stands, to find its quickest failure. Gives the lines that run in
        all those which were watched, since no edit of any other can mend them."""
        works = []
        for probe in self._firsts:
            self._use(blocks, 100 * _steps([probe]), watch=True)
            self._run(probe)
            works.append(self._use(blocks, 0))
            if works[-1].lines == []:  # the worker has had to be ended
                return None
        self._first = min(zip(works, self._firsts, strict=True), key=lambda w: w[0].steps // 50)[1]
        runs = [{*work.lines} for work in works if work.lines]
        return set.intersection(*runs) if runs else None

    def attempt(self, blocks: Sequence[Block], patience: int = 1) -> Trial:
        """`patience` multiplies the steps that the code may take."""
        if not self._use(blocks, patience * _steps([self._first])).loads:
            return Trial()
        if trial := self._by_one_call():
            return trial
        if failure := self._run(self._first):
            self._note_call(failure)
            nearness = _nearness(failure.comparison) if failure.status is Status.WRONG else 0
            return Trial(too_long=_is_too_long(failure), progress=(0, nearness))
        self._use(blocks, patience * _steps(self._sample))
        failures = [failure for probe in self._sample if (failure := self._run(probe))]
        if not failures:
            self._use(blocks, 10 * patience * _steps(self._all))
            left, failures = self._left, self._failures_in_all()
            if not failures:  # free, so that tries are left to see if another line would do too
                self._student.edit(self._name, blocks, 0, watch=False)
                self._left = left
        progress = 1 + len(self._sample) - len(failures), 0
        return Trial(not failures, any(map(_is_too_long, failures)), progress)

    def _by_one_call(self) -> Trial | None:
        """Most edits fail on the same call, which is quicker to judge than a whole case."""
        if not self._telling:
            return None
        call, output, compared = self._telling
        reply = self._student.ask(call)
        self._left -= 1 + len(call.arguments) / _BYTES_A_TRY
        if reply.failure:
            self._note_stops()
            return Trial(too_long=_is_stopped(reply))
        got = reply.value
        if output is not None and not (isinstance(got, tuple | list) and len(got) > output):
            return None
        compared = compared._replace(got=got if output is None else got[output])
        return None if accepts(compared, compared.got) else Trial(progress=(0, _nearness(compared)))

    def _note_call(self, failure: Failure) -> None:
        options, compared = self._first.check.options, failure.comparison
        is_plain = not (options.ties or options.any_size or self._first.case.is_script)
        if is_plain and failure.returned and compared and compared.rtol and not self._telling:
            self._telling = failure.calls[-1][0], failure.output, compared

    def _failures_in_all(self) -> list[Failure]:
        for check in self._checks:
            self._left -= len(check.cases) / 4
            if not (verdict := replay(self._assignment, self._student, [check])[0]).passed:
                # Later edits are likely to fail there too.
                self._sample = [*self._failing([verdict])[:1], *self._sample][: 2 * _SAMPLE]
                self._note_stops()
                return [*verdict.failures.values()][:1] or [Failure(Status.WRONG)]
        return []

    def _use(self, blocks: Sequence[Block], steps: int, *, watch: bool = False) -> Work:
        if self._left <= 0 or time.monotonic() > self._end:
            raise Spent
        reply = self._student.edit(self._name, blocks, steps, watch)
        if reply.failure is Status.NOT_GRADED:
            raise Spent
        if reply.failure:
            self._left -= _TRIES_A_STOP
            return Work(0, loads=False)
        work = convert(_plain(reply.value), Work, strict=False)
        self._left -= max(0, work.steps) / _STEPS_A_TRY
        return work

    def _run(self, probe: _Probe) -> Failure | None:
        self._left -= 1 + probe.size / _BYTES_A_TRY
        if self._student.fatal.keys() & probe.check.functions:
            return Failure(Status.CRASHED)
        try:
            return self._assignment.run(probe.check, probe.case, self._student.ask)
        except GraderError:
            raise
        except Exception:  # the check has broken on a wild answer
            return Failure(Status.WRONG)
        finally:
            self._note_stops()

    def _note_stops(self) -> None:
        stopped = self._student.fatal.keys() - self._student.program.missing.keys()
        self._left -= _TRIES_A_STOP * bool(stopped)

    def _failing(self, verdicts: list[Verdict]) -> list[_Probe]:
        found = [self._probe(v.check, v.check.cases[n]) for v in verdicts for n in v.failures]
        return sorted(found, key=lambda probe: (probe.check.options.ties, probe.size))

    def _probe(self, check: Check, case: Case) -> _Probe:
        calls = self._assignment.suite.calls
        return _Probe(check, case, sum(len(calls[i].arguments) + 100 for i in case.student))


def _spread(probes: list[_Probe]) -> list[_Probe]:
    return probes[:: 1 + len(probes) // (_SAMPLE // 2)]


def _steps(probes: list[_Probe]) -> int:
    return sum(probe.size for probe in probes)


def _plain(value: list[object]) -> list[object]:
    """Octave gives a number as a matrix of one."""
    return [part.item() if isinstance(part, np.ndarray) else part for part in value]


def _is_too_long(failure: Failure) -> bool:
    return any(_is_stopped(reply) for _, reply in failure.calls)


def _is_stopped(reply: Reply) -> bool:
    return reply.raised is not None and reply.raised.message == TOO_LONG


def _nearness(compared: Comparison | None) -> float:
    """Of an answer: 1 if it is in the wrong form, and from 2 up as more of it is right."""
    got, expected = map(flattened, compared[:2] if compared else (None, None))
    if got is None or expected is None or got.size != expected.size or not got.size:
        return 1
    error = abs(got - expected)
    is_right = error <= 1e-7 * abs(expected)
    return 2 + int(np.count_nonzero(is_right)) / got.size if math.isfinite(error.sum()) else 1.5
