"""A student's functions, as something that can be asked for the reply to a call."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Self

from grader.assignment.suite import Call
from grader.languages.adapter import Language, Reply, Rules, Runner
from grader.languages.known import LANGUAGES
from grader.languages.sources import Program
from grader.results import Status
from grader.sandbox.sandboxes import Sandbox
from grader.sandbox.watchdog import Cause, Stopped
from grader.sandbox.worker import Worker
from grader.values import wire

_STATUS = {
    Cause.TIME: Status.OUT_OF_TIME,
    Cause.MEMORY: Status.OUT_OF_MEMORY,
    Cause.CRASH: Status.CRASHED,
}
_FEW = 5
_FATAL = {*_STATUS.values(), Status.MISSING}


class Student(ABC):
    """Each call is made once. A function that hangs or crashes is never called again."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.replies: dict[Call, Reply] = {}
        self.fatal: dict[str, Reply] = {
            name: Reply(None, Status.MISSING, why) for name, why in program.missing.items()
        }

    def ask(self, call: Call) -> Reply:
        if (reply := self.replies.get(call)) is None:
            self.prefetch([call])
            reply = self.replies.get(call) or self.fatal[call[0]]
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
                if reply.failure in _FATAL:
                    self.fatal[name] = reply
                    self.restart()
                    break

    def language(self, function: str) -> Language:
        """A provided function is run in the language of the student's others."""
        defined_in = self.program.defined_in
        path = defined_in.get(function) or next(iter(defined_in.values()), None)
        return LANGUAGES[self.program.sources[path].language if path else "python"]

    def has(self, function: str) -> bool:
        """Whether there is a version of their own, even one that cannot run."""
        return function in self.program.defined_in or function in self.program.missing

    def called_by(self, function: str) -> set[str]:
        """The names that their code for a function mentions, however indirectly."""
        sources = self.program.sources.values()
        found, waiting = set[str](), [function]
        while waiting:
            name = waiting.pop()
            home = self.program.sources.get(self.program.defined_in.get(name, ""))
            for source in [home] if home else sources:
                if definition := source.definitions.get(name):
                    waiting += set(definition.uses) - found
                    found.update(definition.uses)
        return found - {function}

    def shares_code(self, function: str, other: str) -> bool:
        """Whether `function` calls `other`, or a function of theirs that `other` calls too."""
        common = self.called_by(function) & {other, *self.called_by(other)}
        return other in common or any(
            not (definition.borrowed or definition.assigned)
            for source in self.program.sources.values()
            for name, definition in source.definitions.items()
            if name in common
        )

    @property
    def notes(self) -> list[str]:
        return []

    @abstractmethod
    def _run(self, name: str, calls: list[bytes]) -> Iterator[Reply]: ...

    def restart(self) -> None:  # noqa: B027
        """Make the code forget every call so far."""


class Sandboxed(Student):
    """A student's code, in a worker for each language that they used."""

    def __init__(self, program: Program, rules: Rules, sandbox: Sandbox) -> None:
        super().__init__(program)
        self._rules, self._sandbox = rules, sandbox
        self._runners: dict[str, Runner] = {}
        self._workers: dict[str, Worker] = {}
        self._unloadable: dict[str, Stopped] = {}
        self._served: set[str] = set()  # the functions that the workers have run

    @property
    def notes(self) -> list[str]:
        return [note for runner in self._runners.values() for note in runner.notes]

    def _run(self, name: str, calls: list[bytes]) -> Iterator[Reply]:
        for done, reply in enumerate(self._attempt(name, calls)):
            # It may be paying for memory or threads that another function left behind.
            if reply.failure in (Status.OUT_OF_MEMORY, Status.CRASHED) and self._served != {name}:
                self.restart()
                yield from self._attempt(name, calls[done:])
                return
            yield reply

    def _attempt(self, name: str, calls: list[bytes]) -> Iterator[Reply]:
        self._served.add(name)
        function = self._rules.functions[name]
        try:
            runner, worker = self._started(self.language(name))
            worker.send(runner.request(function, calls), name)
            for left in reversed(range(len(calls))):
                answer = worker.receive(more_to_come=left > _FEW)
                try:
                    reply = runner.reply(function, answer)
                except ValueError:
                    raise Stopped(Cause.CRASH, "wrote over its connection to the grader") from None
                yield reply
        except Stopped as stopped:
            yield Reply(None, _STATUS[stopped.cause], f"{name} {stopped}.")

    def _started(self, language: Language) -> tuple[Runner, Worker]:
        key = language.name
        if key in self._unloadable:
            raise self._unloadable[key]
        if key not in self._runners:
            self._runners[key] = language.runner(self.program, self._rules)
        if key not in self._workers:
            try:
                self._workers[key] = self._runners[key].start(self._sandbox)
            except Stopped as stopped:
                self._unloadable[key] = stopped
                raise
        return self._runners[key], self._workers[key]

    def restart(self) -> None:
        self._served.clear()
        while self._workers:
            self._workers.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.restart()


class Trusted(Student):
    """The author's own functions, such as a known mistake, called in this process."""

    def __init__(self, functions: Mapping[str, Callable[..., Any]]) -> None:
        super().__init__(Program(sources={}, defined_in={}))
        self._functions = functions

    def has(self, function: str) -> bool:
        return function in self._functions

    def _run(self, name: str, calls: list[bytes]) -> Iterator[Reply]:
        for arguments in calls:
            try:
                value = self._functions[name](*wire.decode(arguments))
                encoded = wire.encode(value, lossy=True)
                yield Reply(wire.decode(encoded), encoded=encoded)
            except Exception as error:
                yield Reply(None, Status.RAISED, f"{type(error).__name__}: {error}")
