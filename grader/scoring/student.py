"""A student's functions, as something that can be asked for the reply to a call."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from copy import copy
from typing import Any, Self

from msgspec import structs

from grader.assignment.suite import Call
from grader.languages.adapter import Language, Reply, Request, Rules, Runner
from grader.languages.known import LANGUAGES
from grader.languages.sources import Function, Program
from grader.results import Status
from grader.sandbox.launch import MB
from grader.sandbox.sandboxes import Sandbox
from grader.sandbox.watchdog import Stopped
from grader.sandbox.worker import ANSWERS_MB, Worker

# Answers the student's call of a function, or gives None to leave it to their own version.
Substitute = Callable[[list[Any]], Any]

FATAL = {
    Status.OUT_OF_TIME,
    Status.OUT_OF_MEMORY,
    Status.CRASHED,
    Status.MISSING,
    Status.NOT_GRADED,
}
_TOO_LATE = Reply(None, Status.NOT_GRADED, "No time was left.")
_SUBSTITUTED_TIME = 3  # times the limit, since a substitute's every call crosses a pipe


class Student(AbstractContextManager["Student"]):
    """Each call is made once. A function that hangs or crashes is never called again.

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
        self.replies: dict[Call, Reply] = {}
        self.fatal = {
            f: Reply(None, Status.MISSING, why) for f, why in self.program.missing.items()
        }
        self.used: set[str] = set()  # the substitutes that have answered
        self._substitutes, self._limits = substitutes or {}, self._rules.limits
        self._workers: dict[str, Worker] = {}
        self._served: set[str] = set()  # the functions that the workers have run
        self._sizes: Counter[str] = Counter()  # of the replies that are kept
        if substitutes is not None:
            self._limits = structs.replace(
                self._limits,
                call_seconds=_SUBSTITUTED_TIME * self._limits.call_seconds,
                function_seconds=_SUBSTITUTED_TIME * self._limits.function_seconds,
            )

    def again(self, substitutes: Mapping[str, Substitute] | None = None) -> Self:
        """The same code in new workers, which know nothing of any call so far."""
        fresh = copy(self)
        fresh._begin(substitutes)
        return fresh

    def ask(self, call: Call) -> Reply:
        if (reply := self.replies.get(call)) is None:
            self.prefetch([call])
            reply = self.replies.get(call) or self.fatal[call[0]]
        return reply

    def ask_and_forget(self, call: Call) -> Reply:
        """For calls that are too many or too large to keep."""
        reply = self.ask(call)
        self.replies.clear()
        self._sizes.clear()
        return reply

    def prefetch(self, calls: Iterable[Call]) -> None:
        """Make many calls, in one round trip for each function."""
        batches: dict[str, dict[bytes, None]] = defaultdict(dict)
        for call in calls:
            if call not in self.replies and call[0] not in self.fatal:
                batches[call[0]][call[1]] = None
        for name, batch in batches.items():
            for arguments, reply in zip(batch, self._run(name, list(batch)), strict=False):
                self.replies[name, arguments] = reply
                if reply.failure in FATAL:
                    self.fatal[name] = reply
                    self.close()
                    break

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

    def _run(self, name: str, calls: list[bytes]) -> Iterator[Reply]:
        for done, reply in enumerate(self._attempt(name, calls)):
            # It may be paying for memory, threads or open files that another one left behind.
            is_short = reply.failure in (Status.OUT_OF_MEMORY, Status.CRASHED)
            if (is_short or "Too many open files" in reply.message) and self._served != {name}:
                self.close()
                del self._sizes[name]
                yield from self._attempt(name, calls[done:])
                return
            yield reply

    def _attempt(self, name: str, calls: list[bytes]) -> Iterator[Reply]:
        self._served.add(name)
        function = self._rules.functions[name]
        if time.monotonic() > self._deadline:
            yield _TOO_LATE
            return
        try:
            runner, worker = self._started(self.language(name))
            worker.send(runner.request(function, calls), name)
            for _ in calls:
                yield self._reply(function, runner, worker)
        except Stopped as stopped:
            yield Reply(None, stopped.cause, f"{name} {stopped}.")

    def _reply(self, function: Function, runner: Runner, worker: Worker) -> Reply:
        if time.monotonic() > self._deadline:
            return _TOO_LATE
        message = worker.receive()
        while isinstance(said := self._decoded(function, runner, message), Request):
            if (value := self._substitutes[said.function](said.arguments)) is not None:
                self.used.add(said.function)
            if time.monotonic() > self._deadline:
                return _TOO_LATE
            message = worker.respond(runner.response(value))
        self._sizes[function.name] += len(message)
        if self._sizes[function.name] > ANSWERS_MB * MB:
            raise Stopped(Status.CRASHED, f"returned more than {ANSWERS_MB} MB")
        return said

    def _decoded(self, function: Function, runner: Runner, message: bytes) -> Reply | Request:
        try:
            said = runner.reply(function, message)
            if isinstance(said, Reply) or said.function in self._substitutes:
                return said
        except ValueError:
            pass
        raise Stopped(Status.CRASHED, "wrote over its connection to the grader")

    def _started(self, language: Language) -> tuple[Runner, Worker]:
        key = language.name
        if key in self._unloadable:
            raise self._unloadable[key]
        if key not in self._runners:
            self._runners[key] = language.runner(self.program, self._rules)
        runner = self._runners[key]
        if key not in self._workers:
            try:
                self._workers[key] = runner.start(self._sandbox, self._limits, self._substitutes)
            except Stopped as stopped:
                self._unloadable[key] = stopped
                raise
        return runner, self._workers[key]
