"""A student's code, as something that can be asked for the reply to a step."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from functools import partial
from typing import NamedTuple, Self

from msgspec import structs

from grader.edits.tree import Block
from grader.languages.adapter import Language, Rules, Runner
from grader.languages.known import LANGUAGES
from grader.languages.sources import Program
from grader.results import Status
from grader.sandbox.launch import MB
from grader.sandbox.sandboxes import Sandbox
from grader.sandbox.watchdog import Stopped, out_of_time
from grader.sandbox.worker import ANSWERS_MB, GARBLED, Worker
from grader.scripts.steps import Answer, Call, Kind, Reply, answer_in, reply_from

# Answers a step that the student's code asks for, with a way to call back into that code. It gives
# None to leave a call to their own version.
Substitute = Callable[[Call, Answer | None], Reply | None]

FATAL = {
    Status.OUT_OF_TIME,
    Status.OUT_OF_MEMORY,
    Status.CRASHED,
    Status.MISSING,
    Status.NOT_GRADED,
}
_TOO_LATE = Reply(
    None,
    Status.NOT_GRADED,
    "The job's time ran out. Make your slowest functions faster, and hand in again.",
)
_SUBSTITUTED_TIME = 3  # times the limit, since a substitute's every call crosses a pipe
_EDITED_SECONDS = 0.5  # for one call. A count of steps ends most edited code long before
_BRIEF_SECONDS = 0.15  # for one call of a function that uses one which has run out of time


class _Running(NamedTuple):
    runner: Runner
    worker: Worker


class Student(AbstractContextManager["Student"]):
    """A call that stands alone is made once. What hangs or crashes is never called again.

    No call is begun after `deadline`, by time.monotonic.
    """

    def __init__(
        self, program: Program, rules: Rules, sandbox: Sandbox, deadline: float = math.inf
    ) -> None:
        self.program = program
        self._rules, self._sandbox, self._deadline = rules, sandbox, deadline
        # By language. Copies share these, so that a script which hangs is waited for only once.
        self._runners: dict[str, Runner] = {}
        self._unloadable: dict[str, Stopped] = {}
        self._begin(None)

    def _begin(self, substitutes: Mapping[str, Substitute] | None) -> None:
        self._substitutes, self._limits = substitutes or {}, self._rules.limits
        self.replies: dict[Call, Reply] = {}
        self.fatal = self._missing()
        self.used: set[str] = set()  # the substitutes that have answered
        self._script: list[tuple[Call, Reply]] = []  # its steps so far
        self._workers: dict[str, Worker] = {}  # by language, or by program
        self._served: set[str] = set()  # the functions that the workers have run
        self._sizes: Counter[str] = Counter()  # of the replies that are kept
        self._called_back = 0.0  # seconds of the grader's own, in this step
        self.cut_short: set[str] = set()  # see `hurrying`
        self._hurries = False
        if substitutes is not None:
            self._limits = structs.replace(
                self._limits,
                call_seconds=_SUBSTITUTED_TIME * self._limits.call_seconds,
                function_seconds=_SUBSTITUTED_TIME * self._limits.function_seconds,
            )

    def _missing(self) -> dict[str, Reply]:
        return {
            name: Reply(None, Status.MISSING, why)
            for name, why in self.program.missing.items()
            if self._rules.function(name).top not in self._substitutes
        }

    def again(self, substitutes: Mapping[str, Substitute] | None = None) -> Self:
        """The same code in new workers, which know nothing of any call so far."""
        fresh = copy(self)
        fresh._begin(substitutes)
        return fresh

    def with_program(self, program: Program) -> Self:
        """Other code in new workers, with the same substitutes."""
        fresh = self.again(self._substitutes or None)
        fresh.program, fresh._runners, fresh._unloadable = program, {}, {}
        return fresh

    @contextmanager
    def hurrying(self) -> Iterator[None]:
        """Inside, an endless loop is waited for once. A function that calls it gets a brief try,
        and is `cut_short` if that is too little. Such a failure proves nothing."""
        self._hurries = True
        try:
            with self:
                yield
        finally:
            self._hurries = False

    def forget_cut_short(self, names: set[str]) -> None:
        """So that they are called again."""
        self.cut_short -= names
        stops = [self.fatal.pop(name) for name in names]
        for name in names:
            del self._sizes[name]
        for call in [c for c, reply in self.replies.items() if reply.failure and reply in stops]:
            del self.replies[call]

    def ask(self, call: Call, answer: Answer | None = None) -> Reply:
        """The steps of a script must be asked in their order."""
        if call.key:
            del self._script[call.number :]
            self._collect([call], answer)
            self._script.append((call, self.fatal.get(call.function) or self.replies[call]))
            return self._script[-1][1]
        if (reply := self.replies.get(call)) is None:
            self._collect([call], None)
            reply = self.replies.get(call) or self.fatal[call.function]
        return reply

    def ask_and_forget(self, call: Call, answer: Answer | None = None) -> Reply:
        """For calls that are too many or too large to keep."""
        reply = self.ask(call, answer)
        self.replies.clear()
        self._script.clear()
        self._sizes.clear()
        return reply

    def prefetch(self, calls: Iterable[Call]) -> None:
        """Make those that stand alone, in one round trip for each function."""
        batches: dict[str, dict[Call, None]] = defaultdict(dict)
        for call in calls:
            if not call.key and call not in self.replies:
                batches[call.function][call] = None
        for batch in batches.values():
            self._collect(list(batch), None)

    def edit(self, name: str, blocks: Sequence[Block], steps: int, watch: bool) -> Reply:
        """Run `blocks` in place of theirs, and forget every reply. See `Runner.edit`."""
        self.replies, self.fatal, call = {}, self._missing(), Call(name, b"")
        self._sizes.clear()
        if time.monotonic() > self._deadline:
            return _TOO_LATE
        try:
            running = self._started(call)
            if not watch:  # that comes first, and may have a library to import
                running.worker.limit_calls(_EDITED_SECONDS)
            running.worker.send(running.runner.edit(blocks, steps, watch), name)
            return self._reply(call, running, running.worker.receive(), None)
        except Stopped as stopped:
            self.close()
            return Reply(None, stopped.cause)

    def language(self, function: str) -> Language:
        """A provided function is run in the language of the student's others."""
        paths = self.program.defined_in
        path = paths.get(function) or next(iter(paths.values()), None)
        return LANGUAGES[self.program.sources[path].language if path else "python"]

    def has(self, function: str) -> bool:
        """Whether there is a version of their own, even one that cannot run."""
        return function in self.program.defined_in or function in self.program.missing

    @property
    def notes(self) -> list[str]:
        return [note for runner in self._runners.values() for note in runner.notes]

    def close(self) -> None:
        """End the workers. A further call starts new ones."""
        self._served.clear()
        while self._workers:
            self._workers.popitem()[1].close()

    def __exit__(self, *_: object) -> None:
        self.close()

    def _collect(self, calls: list[Call], answer: Answer | None) -> None:
        """Calls of one function."""
        if (name := calls[0].function) in self.fatal:
            return None
        for call, reply in zip(calls, self._run(calls, answer), strict=False):
            self.replies[call] = reply
            if reply.failure in FATAL:
                self.fatal[name] = reply
                return self.close()
        if calls[0].operation == "run" and name in self._workers:  # each run gets a new process
            self._workers.pop(name).close()
        if not calls[0].key and self._hung_under(name):  # a late end to its brief try is no other's
            self.close()
        return None

    def _run(self, calls: list[Call], answer: Answer | None) -> Iterator[Reply]:
        name, count = calls[0].function, len(self._script) if calls[0].key else 0
        for done, reply in enumerate(self._attempt(calls, answer)):
            if reply.failure and _is_short(reply):
                earlier = [step for step, _ in self._script[:count]]
                # It may be paying for memory, threads or open files that another one left behind.
                if self._served - {name, *(step.function for step in earlier)}:
                    self.close()
                    del self._sizes[name]
                    for step in earlier:
                        list(self._attempt([step], answer))
                    yield from self._attempt(calls[done:], answer)
                    return
            yield reply

    def _attempt(self, calls: list[Call], answer: Answer | None) -> Iterator[Reply]:
        self._served.add(name := calls[0].function)
        if time.monotonic() > self._deadline:
            yield _TOO_LATE
            return
        hung = self._hung_under(name)
        try:
            running = self._started(calls[0])
            if self._hurries and self.fatal:
                running.worker.limit_calls(_BRIEF_SECONDS if hung else math.inf)
            running.worker.send(running.runner.request(calls, self._script), name)
            for number, call in enumerate(calls, start=1):
                if time.monotonic() > self._deadline:
                    yield _TOO_LATE
                    return
                self._called_back = 0
                message = running.worker.receive(len(calls) - number)
                yield self._reply(call, running, message, answer)
        except Stopped as stopped:
            why = str(stopped)
            if hung and stopped.cause is Status.OUT_OF_TIME:
                self.cut_short.add(name)
                why = f"was stopped early, since it uses {hung}, which ran out of time"
            yield Reply(None, stopped.cause, f"{name} {why}.")

    def _hung_under(self, name: str) -> str:
        """In a hurry, a function that this one uses and that has had all its time, if any."""
        if not (self._hurries and self.fatal and self._rules.function(name).kind is Kind.FUNCTION):
            return ""
        slow = {n for n, reply in self.fatal.items() if reply.failure is Status.OUT_OF_TIME}
        return min(slow and (slow - self.cut_short) & self.program.calls(name), default="")

    def _reply(self, call: Call, running: _Running, message: bytes, answer: Answer | None) -> Reply:
        """Before its reply, the code may ask us for steps of a callback or a substitute."""
        runner, worker = running
        while isinstance(said := self._decoded(call, runner, message), Call):
            back = partial(self._call_back, call, running, answer)
            reply = self._serve(said, back) if said.function else self._answer(said, answer, back)
            if time.monotonic() > self._deadline:
                return _TOO_LATE
            message = worker.respond(runner.response(reply))
        self._sizes[call.function] += len(message)
        if self._sizes[call.function] > ANSWERS_MB * MB:
            raise Stopped(Status.CRASHED, f"returned more than {ANSWERS_MB} MB")
        return said

    def _call_back(
        self, call: Call, running: _Running, answer: Answer | None, step: Call, _: Answer | None
    ) -> bytes:
        message = running.worker.respond(running.runner.request([step], ()))
        return answer_in(self._reply(call, running, message, answer))

    def _decoded(self, call: Call, runner: Runner, message: bytes) -> Reply | Call:
        try:
            return runner.reply(call, message)
        except ValueError:
            raise Stopped(Status.CRASHED, GARBLED) from None

    def _serve(self, step: Call, call_back: Answer | None = None) -> Reply | None:
        if (name := step.function.partition(".")[0]) not in self._substitutes:
            raise Stopped(Status.CRASHED, GARBLED)
        try:
            reply = self._substitutes[name](step, call_back)
        except ValueError:
            raise Stopped(Status.CRASHED, GARBLED) from None
        if reply is not None:
            self.used.add(name)
        return reply

    def _answer(self, step: Call, answer: Answer | None, back: Answer) -> Reply:
        """The time of a callback is theirs too, or a loop round one would be the grader's fault."""
        if answer is None:
            raise Stopped(Status.CRASHED, GARBLED)
        started = time.thread_time()
        reply = reply_from(answer(step, back))
        self._called_back += time.thread_time() - started
        if self._called_back > self._limits.call_seconds:
            raise out_of_time(f"{self._limits.call_seconds:g} s")
        return reply

    def _started(self, call: Call) -> _Running:
        language, program = self.language(call.function), call.function * (call.operation == "run")
        key = program or language.name
        if key in self._unloadable:
            raise self._unloadable[key]
        if language.name not in self._runners:
            self._runners[language.name] = language.runner(self.program, self._rules)
        runner = self._runners[language.name]
        if key not in self._workers:
            try:
                self._workers[key] = runner.start(
                    self._sandbox, self._limits, self._substitutes, self._serve, program or None
                )
            except Stopped as stopped:
                self._unloadable[key] = stopped
                raise
        return _Running(runner, self._workers[key])


def _is_short(reply: Reply) -> bool:
    """Of memory, threads or open files."""
    return (
        reply.failure in (Status.OUT_OF_MEMORY, Status.CRASHED)
        or "Too many open files" in reply.message
    )
