"""The trusted side of running a student's Octave."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from grader.errors import GraderError
from grader.languages.adapter import Reply, Rules
from grader.languages.octave import errors, installation, messages, reading, syntax
from grader.languages.octave.workspace import START, Workspace
from grader.languages.sources import Function, Program, Source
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

    def stubs(self, assignment: str, functions: Sequence[Function]) -> dict[str, str]:
        return {f"{f.name}.m": f.provided.get(self.name) or syntax.stub(f) for f in functions}


class OctaveRunner:
    def __init__(self, program: Program, rules: Rules) -> None:
        self._limits = rules.limits
        self._workspace = Workspace(program, rules.functions)

    @property
    def notes(self) -> list[str]:
        return []  # a file is parsed when it is first called, so its errors are that call's

    def start(self, sandbox: Sandbox) -> Worker:
        worker = sandbox.start(installation.launch(START), self._workspace.files, self._limits)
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
        routine = self._workspace.routine(function.name)
        if routine and "varargout" not in routine.outputs:
            outputs = min(outputs, len(routine.outputs))
        return messages.request(function.name, outputs, calls)

    def reply(self, function: Function, answer: bytes) -> Reply:
        called = messages.called(answer)
        if called.trouble is None:
            return Reply(called.value, printed=called.printed)
        failure = errors.explained(called.trouble, function, self._workspace, self._limits)
        return structs.replace(failure, printed=called.printed)
