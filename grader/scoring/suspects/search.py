"""The search for one function: the likeliest edits first, and two where one brings progress."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from grader.edits.candidates import ADDED, LEVELS, REPLACED
from grader.languages.sources import Program
from grader.scoring.suspects.choice import Found, ranked
from grader.scoring.suspects.editable import Version, versions
from grader.scoring.suspects.trials import Spent, Trial, Trials

_PATIENCE = 30  # times the steps, for the edits that were stopped, once no other is left
_LEADS = 3  # first edits that are followed by a second


class Search:
    """`is_safe` tells whether an edit leaves right what else it touches."""

    def __init__(
        self, program: Program, trials: Trials, start: Version, is_safe: Callable[[Version], bool]
    ) -> None:
        self._program, self._trials, self._start, self._is_safe = program, trials, start, is_safe
        self._seen = {start.blocks}
        self._leads: dict[Version, Trial] = {}
        self._found: list[Version] = []

    def mends(self, deepest: int) -> Found:
        """Of the lowest level that has any, one for each line at which there is one."""
        with suppress(Spent):
            self._search(deepest)
        return ranked(self._start.blocks, self._found)

    def _search(self, deepest: int) -> None:
        run, start = self._trials.watch(self._start.blocks), self._start
        before = self._trials.attempt(start.blocks, _PATIENCE**2)
        if before.passes:  # by chance, or for what an earlier call has left behind
            return
        for level in LEVELS[:deepest]:
            self._try(versions(self._program, start, level, run))
            if level == ADDED and deepest > ADDED and not self._found:
                ahead = [v for v, trial in self._leads.items() if trial.progress > before.progress]
                ahead.sort(key=lambda version: self._leads[version].progress, reverse=True)
                for lead in ahead[:_LEADS]:
                    self._try(versions(self._program, lead, REPLACED, None))
            if self._found:
                return

    def _try(self, some: Iterable[Version]) -> None:
        slow = []
        for version in some:
            if version.blocks not in self._seen:
                self._seen.add(version.blocks)
                slow += [version] * self._attempt(version, 1).too_long
        for version in [] if self._found else slow:
            self._attempt(version, _PATIENCE)

    def _attempt(self, version: Version, patience: int) -> Trial:
        if any({*found.lines} <= {*version.lines} for found in self._found):
            return Trial()
        trial = self._trials.attempt(version.blocks, patience)
        if trial.passes and self._is_safe(version):
            self._found.append(version)
        elif not trial.passes:
            self._leads[version] = trial
        return trial
