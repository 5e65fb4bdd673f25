"""The search for one function: the likeliest edits first, and two where one brings progress."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from grader.edits.candidates import ADDED, LEVELS, REPEATED, REPLACED, USUAL
from grader.scoring.suspects.choice import MOST_LINES, Found, ranked
from grader.scoring.suspects.editable import Editable, Version
from grader.scoring.suspects.trials import Spent, Trial, Trials

# Times the steps that an edit gets at first: for those that were stopped, once no other is left,
# and for the code as it stands, which is taken to be endless after that.
_PATIENCE, _ENDLESS = 30, 900
_LEADS = 3  # first edits that are followed by a second
_DOUBTS = 12  # edits that pass a trial and then fail in earnest, after which the search ends


class Search:
    """`passes` has the last word on an edit that has passed its trial."""

    def __init__(self, code: Editable, trials: Trials, passes: Callable[[Version], bool]) -> None:
        self._code, self._trials, self._passes = code, trials, passes
        self._start, self._seen = Version(code.blocks), {code.blocks}
        self._failed: dict[Version, Trial] = {}
        self._found: list[Version] = []
        self._doubts = 0
        self._is_endless = False  # as it stands, so that most edits are too

    def mends(self) -> Found:
        """Of the lowest level that has any, one for each line at which there is one."""
        with suppress(Spent):
            self._search()
        return ranked(self._start.blocks, self._found)

    def _search(self) -> None:
        run, start = self._trials.watch(self._start.blocks), self._start
        before = self._trials.attempt(start.blocks, _ENDLESS)
        if before.passes:  # by chance, or for what an earlier call has left behind
            return
        self._is_endless = before.too_long
        for level in LEVELS:
            # No one case need run all the places in which a slip is repeated.
            self._try(self._code.versions(start, level, None if level == REPEATED else run))
            if level == ADDED and not self._found:
                for lead in self._leads(before):
                    self._try(self._code.versions(lead, USUAL, None))
                    self._try(self._code.versions(lead, REPLACED, None))
            if self._found:
                return

    def _leads(self, before: Trial) -> list[Version]:
        ahead = {v: t.progress for v, t in self._failed.items() if t.progress > before.progress}
        return sorted(ahead, key=ahead.__getitem__, reverse=True)[:_LEADS]

    def _try(self, versions: Iterable[Version]) -> None:
        stopped = []
        for version in versions:
            if version.blocks in self._seen:
                continue
            self._seen.add(version.blocks)
            if self._attempt(version, patience=3 if self._is_endless else 1).too_long:
                stopped.append(version)
        for version in [] if self._found or self._is_endless else stopped:
            self._attempt(version, _PATIENCE)

    def _attempt(self, version: Version, patience: int) -> Trial:
        if any({*found.lines} <= {*version.lines} for found in self._found):
            return Trial()
        trial = self._trials.attempt(version.blocks, patience)
        if not trial.passes:
            self._failed[version] = trial
        elif self._passes(version):
            self._found.append(version)
        else:
            self._doubts += 1
        if self._doubts > _DOUBTS or len(self._found) > 2 * MOST_LINES:
            raise Spent
        return trial
