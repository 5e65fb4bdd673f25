"""Taking over from an earlier drawing of the assignment all that no edit has touched."""

from pathlib import Path

from grader.assignment.suite import Check, KnownMistake, Suite, Variant, check_id
from grader.authoring import AnyFunction
from grader.freezing.digests import Digests
from grader.freezing.recording import Recorder


class Earlier:
    """With no `suite`, there is nothing to take over."""

    def __init__(self, suite: Suite | None, recorder: Recorder) -> None:
        self.digests = Digests(recorder.private.folder, recorder.private.config)
        self._suite, self._recorder = suite, recorder
        self._checks = {check.id: check for check in suite.checks} if suite else {}
        self._mistakes = {(m.id, m.digest): m for m in suite.mistakes} if suite else {}
        self._taken: set[str] = set()

    def take_check(self, path: Path, test: AnyFunction) -> bool:
        """Whether it is unchanged. If so, the recorder now has it."""
        id = check_id(path.stem, test.__name__)
        if not self._suite or id not in self._checks or id in self._taken:
            return id in self._taken
        if self._suite.dependencies[id].digest == self.digests.of(path, test.__name__):
            self._recorder.take_over(self._checks[id], test, self._suite)
            self._taken.add(id)
        return id in self._taken

    def behaviour(self, mistake: KnownMistake, number: int, check: Check) -> Variant | None:
        """Of that variant of the mistake on one check, if both are unchanged."""
        known = self._mistakes.get((mistake.id, mistake.digest))
        if not (self._suite and known and check.id in self._taken):
            return None
        variant, calls, index = known.variants[number], self._suite.calls, self._recorder.index
        asked = {i for case in self._checks[check.id].cases for i in case.student}
        return Variant(
            {check.id: variant.fails[check.id]} if check.id in variant.fails else {},
            {index[calls[i]]: variant.answers[i] for i in asked & variant.answers.keys()},
        )
