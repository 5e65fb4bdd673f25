"""The trusted side of running a student's Octave."""

from collections.abc import Collection, Sequence
from typing import Any

from msgspec import structs

from grader.errors import GraderError
from grader.languages.adapter import Reply, Request, Rules
from grader.languages.octave import errors, installation, messages, reading, syntax
from grader.languages.octave.scratch_folder import START, ScratchFolder
from grader.languages.sources import Function, Program, Source
from grader.sandbox.launch import Limits
from grader.sandbox.sandboxes import Sandbox
from grader.sandbox.watchdog import Stopped
from grader.sandbox.worker import Worker


class Octave:
    name = "octave"
    suffixes = reading.SUFFIXES

    def read(self, path: str, data: bytes) -> Source | None:
        return reading.read(path, data)

    def runner(self, program: Program, rules: Rules) -> "OctaveRunner":
        return OctaveRunner(program, rules)

    def version(self) -> str:
        return installation.version()

    def show(self, value: Any, digits: int | None = None) -> str:
        return syntax.show(value, digits)

    def show_call(self, name: str, arguments: Sequence[str], outputs: int) -> str:
        names = ", ".join(f"out{number + 1}" for number in range(outputs))
        return f"[{names}] = " * (outputs > 1) + f"{name}({', '.join(arguments)})"

    def show_outputs(self, outputs: Sequence[str | None]) -> str:
        return ", ".join(f"out{n} = {output}" for n, output in enumerate(outputs, 1) if output)

    def stubs(self, assignment: str, functions: Sequence[Function]) -> dict[str, str]:
        return {f"{f.name}.m": f.provided.get(self.name) or syntax.stub(f) for f in functions}


class OctaveRunner:
    def __init__(self, program: Program, rules: Rules) -> None:
        self._program, self._rules = program, rules
        self._folder = ScratchFolder(program, rules.functions)

    @property
    def notes(self) -> list[str]:
        return []  # a file is parsed when it is first called, so its errors are that call's

    def start(self, sandbox: Sandbox, limits: Limits, substituted: Collection[str]) -> Worker:
        folder = ScratchFolder(self._program, self._rules.functions, substituted)
        worker = sandbox.start(installation.launch(START), folder.files, limits)
        # None of the student's code runs before the greeting.
        try:
            if worker.receive() == messages.READY:
                return worker
            why = "answered with something else"
        except Stopped as stopped:
            why = str(stopped)
        worker.close()
        raise GraderError(f"Octave did not start in the sandbox: it {why}")

    def request(self, function: Function, calls: Sequence[bytes]) -> bytes:
        outputs = function.outputs
        # A function with fewer outputs may still hold them all in a vector or a cell.
        routine = self._folder.routine(function.name)
        if routine and "varargout" not in routine.outputs:
            outputs = min(outputs, len(routine.outputs))
        return messages.request(function.name, outputs, calls)

    def response(self, value: Any) -> bytes:
        outputs = [] if value is None else list(value) if isinstance(value, tuple) else [value]
        return messages.response(outputs)

    def reply(self, function: Function, message: bytes) -> Reply | Request:
        called = messages.called(message)
        if isinstance(called, Request):
            return called
        if called.trouble is None:
            return Reply(called.value, printed=called.printed)
        failure = errors.explained(called.trouble, function, self._folder, self._rules.limits)
        return structs.replace(failure, printed=called.printed)
