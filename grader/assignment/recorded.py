"""The reference's part in one case: as it was recorded or, past that, live."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from grader.assignment.answers import Answers
from grader.assignment.judging import Model
from grader.assignment.local import Local
from grader.assignment.suite import Case
from grader.errors import GraderError
from grader.scripts.steps import Answer, Call, Reply, answer_in, reply_from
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

    def model_for(self, call: Call) -> Model | None:
        """For a step of the student's."""
        calls, answers = self._recording.calls, self._recording.answers
        if (index := self._recording.index.get(call)) is not None:
            return Model(wire.decode(answers[index]))
        if not call.key:
            return Model(wire.decode(answer_in(self.reference(call, None))))
        # Their script has left the frozen one, if only by a rounding, but each step has a form.
        alike = [i for i in self._case.student if _is_like(calls[i], call)]
        nearest = min(alike, key=lambda i: abs(calls[i].number - call.number), default=None)
        return None if nearest is None else Model(wire.decode(answers[nearest]), is_exact=False)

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
            is_in_place = _is_like(other, call) and other.number == call.number
            if is_in_place and accepts(wanted, wire.decode(other.arguments)):
                return index
        raise GraderError(f"no answer of {call.function} was recorded for this input")


def _is_like(one: Call, other: Call) -> bool:
    return all(getattr(one, n) == getattr(other, n) for n in ("function", "operation", "attribute"))
