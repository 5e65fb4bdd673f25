"""The search for one function: the likeliest edits first, and two where one brings progress."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from grader.edits.candidates import ADDED, LEVELS, REPLACED, USUAL
from grader.scoring.suspects.choice import Found, ranked
from grader.scoring.suspects.editable import Editable, Version
from grader.scoring.suspects.trials import Spent, Trial, Trials

_PATIENCE = 30  # times the steps, for the edits that were stopped, once no other is left
_LEADS = 3  # first edits that are followed by a second


class Search:
    """`is_safe` tells whether an edit leaves right what else it touches."""

    def __init__(self, code: Editable, trials: Trials, is_safe: Callable[[Version], bool]) -> None:
        self._code, self._trials, self._is_safe = code, trials, is_safe
        self._start, self._seen = Version(code.blocks), {code.blocks}
        self._leads: dict[Version, Trial] = {}
        self._found: list[Version] = []
        self._is_endless = False  # as it stands, so that most edits are too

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
        self._is_endless = before.too_long
        for level in LEVELS[: deepest + 1]:
            self._try(self._code.versions(start, level, run))
            if level == ADDED and deepest > ADDED and not self._found:
                ahead = [v for v, trial in self._leads.items() if trial.progress > before.progress]
                ahead.sort(key=lambda version: self._leads[version].progress, reverse=True)
                for lead in ahead[:_LEADS]:
                    for second in (USUAL, REPLACED):
                        self._try(self._code.versions(lead, second, None))
            if self._found:
                return

    def _try(self, some: Iterable[Version]) -> None:
        slow = []
        for version in some:
            if version.blocks not in self._seen:
                self._seen.add(version.blocks)
                slow += [version] * self._attempt(version, 5 if self._is_endless else 1).too_long
        for version in [] if self._found or self._is_endless else slow:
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
