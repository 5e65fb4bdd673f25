"""The reference's part in one case: as it was recorded or, past that, live."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from grader.assignment.answers import Answers
from grader.assignment.case_run import CaseRun
from grader.assignment.judging import Model
from grader.assignment.local import Local
from grader.assignment.suite import Case
from grader.authoring import CheckOptions
from grader.errors import GraderError
from grader.scripts.script import KindOf
from grader.scripts.steps import Answer, Ask, Call, Reply, answer_in, reply_from
from grader.values import wire
from grader.values.compare import accepts
from grader.values.mismatch import Comparison


class Recording(Protocol):
    @property
    def calls(self) -> Sequence[Call]: ...
    @property
    def answers(self) -> Sequence[bytes]: ...
    @property
    def index(self) -> Mapping[Call, int]: ...


class Recorded:
    """A handout has no `private` half, so there the recording is all."""

    def __init__(self, recording: Recording, case: Case, private: Callable[[], Answers] | None):
        self._recording, self._case, self._private = recording, case, private
        self._earlier: list[Call] = []
        self._live: Local | None = None

    def against(
        self, student: Ask, options: CheckOptions, kind_of: KindOf, salt: bytes = b""
    ) -> CaseRun:
        return CaseRun(options, kind_of, student, self.reference, self.model_for, self._case, salt)

    def model_for(self, call: Call) -> Model | None:
        """For a step of the student's."""
        calls, answers = self._recording.calls, self._recording.answers
        if (index := self._recording.index.get(call)) is not None:
            return Model(wire.decode(answers[index]))
        if not call.key:
            return Model(wire.decode(answer_in(self.reference(call, None))))
        # Their script has left the frozen one, if only by a rounding, but each step has a form.
        alike = self._by_kind.get(_kind(call), [])
        at = bisect_left(alike, call.number, key=lambda index: calls[index].number)
        nearest = alike[min(at, len(alike) - 1)] if alike else None
        return None if nearest is None else Model(wire.decode(answers[nearest]), is_exact=False)

    @cached_property
    def _by_kind(self) -> dict[tuple[str, ...], list[int]]:
        found = defaultdict(list)
        for index in self._case.student:
            found[_kind(self._recording.calls[index])].append(index)
        return found

    def reference(self, call: Call, answer: Answer | None) -> Reply:
        index = self._recording.index.get(call)
        # What a callback answers is no part of the step, so a recording may not hold for it.
        if self._private and (self._live or index is None or call.hands_over):
            return self._asked_live(self._private(), call, answer)
        self._earlier += [call] * bool(call.key)
        return reply_from(self._recording.answers[self._nearest(call) if index is None else index])

    def _asked_live(self, private: Answers, call: Call, answer: Answer | None) -> Reply:
        if not call.key:
            return private.local().ask(call)
        if self._live is None:
            self._live = private.local()
            for earlier in self._earlier:
                self._live.ask(earlier)
        return self._live.ask(call, answer)

    def _nearest(self, call: Call) -> int:
        """An argument that the check computes may round differently on this machine."""
        wanted = Comparison(None, tuple(wire.decode(call.arguments)), rtol=1e-9, atol=1e-12)
        for index in self._case.reference + self._case.student * (not call.key):
            other = self._recording.calls[index]
            is_in_place = _kind(other) == _kind(call) and other.number == call.number
            if is_in_place and accepts(wanted, wire.decode(other.arguments)):
                return index
        raise GraderError(f"no answer of {call.function} was recorded for this input")


def _kind(call: Call) -> tuple[str, ...]:
    return call.function, call.operation, call.attribute
