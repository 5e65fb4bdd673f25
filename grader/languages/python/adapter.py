"""The trusted side of running a student's Python."""

import platform
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from msgspec import msgpack, structs

from grader.errors import GraderError
from grader.languages.adapter import Reply, Rules
from grader.languages.python import packages, reading, stubs
from grader.languages.python.loading import PATIENCE
from grader.languages.python.messages import Called, Calls, Line, Load, Loaded, Reached, Trouble
from grader.languages.sources import Function, Program, Source
from grader.results import Status
from grader.sandbox.launch import Launch
from grader.sandbox.sandboxes import Sandbox
from grader.sandbox.watchdog import Cause, Stopped
from grader.sandbox.worker import Worker
from grader.text import shortened
from grader.values import wire

_PROVIDED = "_provided"
_NOTES = 3
_TROUBLES = 20
_called = msgpack.Decoder(Called)
_progress: msgpack.Decoder[Reached | Loaded] = msgpack.Decoder(Reached | Loaded)


class Python:
    name = "python"
    suffixes = reading.SUFFIXES

    def read(self, path: str, data: bytes) -> Source | None:
        return reading.read(path, data)

    def runner(self, program: Program, rules: Rules) -> "PythonRunner":
        return PythonRunner(program, rules)

    def version(self) -> str:
        return platform.python_version()

    def show(self, value: Any, digits: int | None = None) -> str:
        if isinstance(value, np.ndarray):
            items = self.show(value.tolist(), digits)
            return items if digits else f"np.array({items})"
        if isinstance(value, list | tuple):
            items = ", ".join(self.show(item, digits) for item in value)
            return f"[{items}]" if isinstance(value, list) else f"({items})"
        if isinstance(value, dict):
            items = ", ".join(f"{key!r}: {self.show(item, digits)}" for key, item in value.items())
            return f"{{{items}}}"
        if isinstance(value, float):
            return f"{value:.{digits}g}" if digits else re.sub(r"\.0$", ".", repr(value))
        return repr(value)

    def stubs(self, assignment: str, functions: Sequence[Function]) -> dict[str, str]:
        return {f"{assignment}.py": stubs.module(assignment, functions)}


class PythonRunner:
    def __init__(self, program: Program, rules: Rules) -> None:
        self._rules = rules
        self._sources = {p: s for p, s in program.sources.items() if s.language == Python.name}
        self._files = program.data | {p: s.runnable.encode() for p, s in self._sources.items()}
        self._defined_in = {
            f: path for f, path in program.defined_in.items() if path in self._sources
        }
        # A helper may be imported from beside its user, or from any folder above.
        self._folders = [
            *(str(PurePosixPath(home).parent) for home in self._defined_in.values()),
            *(str(folder) for path in self._sources for folder in PurePosixPath(path).parents),
            _PROVIDED,
        ]
        for name, function in rules.functions.items():
            if text := function.provided.get(Python.name):
                self._files[f"{_PROVIDED}/{name}.py"] = text.encode()
                self._defined_in.setdefault(name, f"{_PROVIDED}/{name}.py")
        self._skipped: dict[Line, str] = {}
        self._troubles: list[Trouble] = []

    @property
    def notes(self) -> list[str]:
        failed = [f"{self._place(line)}\nIt {why}." for line, why in self._skipped.items()]
        failed += dict.fromkeys(self._traceback(trouble) for trouble in self._troubles)
        notes = [
            f"A statement outside your functions failed, and was skipped:\n{f}" for f in failed
        ]
        if len(notes) > _NOTES:
            notes[_NOTES:] = ["More statements outside your functions failed after these."]
        return notes

    def start(self, sandbox: Sandbox) -> Worker:
        folders = list(dict.fromkeys(self._folders))
        while True:
            worker = sandbox.start(self._launch(), self._files, self._rules.limits)
            load = Load(self._defined_in, folders, self._rules.packages, list(self._skipped))
            reached = None
            try:
                worker.send(msgpack.encode(load), "loading")
                while isinstance(step := _progress.decode(worker.receive()), Reached):
                    reached = step
                self._troubles = step.troubles[:_TROUBLES]
                return worker
            except Stopped as stopped:
                cause, why = stopped.cause, str(stopped)
            except ValueError:
                worker.close()
                cause, why = Cause.CRASH, "wrote over its connection to the grader"
            if reached is None:
                raise GraderError(f"Python did not start in the sandbox: it {why}")
            if reached.line is None or len(self._skipped) > 2 * PATIENCE:
                raise Stopped(cause, f"{why} while its file was being loaded")
            self._skipped[reached.line] = why

    def request(self, function: Function, calls: Sequence[bytes]) -> bytes:
        return msgpack.encode(Calls(function.name, list(calls)))

    def reply(self, function: Function, answer: bytes) -> Reply:
        called = _called.decode(answer)
        if called.outcome == "returned":
            return Reply(wire.decode(called.value), printed=called.printed, encoded=called.value)
        name, parameters = function.name, function.parameters
        trouble = called.trouble or Trouble("")
        failure, message = {
            "raised": (Status.RAISED, self._traceback(trouble)),
            "memory": (
                Status.OUT_OF_MEMORY,
                f"{name} ran out of memory (the limit is {self._rules.limits.memory_mb} MB).",
            ),
            "arguments": (
                Status.RAISED,
                f"{name} is called with {len(parameters)} argument{'s' * (len(parameters) != 1)}, "
                f"({', '.join(parameters)}), but yours takes ({shortened(trouble.summary, 200)}).",
            ),
            "missing": (
                Status.MISSING,
                f"{name} is not a function once your file has run. If its definition failed, the "
                "notes say why.",
            ),
        }[called.outcome]
        return Reply(None, failure, message, called.printed)

    def _launch(self) -> Launch:
        launch = packages.launch(tuple(self._rules.packages))
        if "scipy" not in self._rules.packages:
            return launch
        # These take up to a second to import. SciPy loads them on first use, so having one loaded
        # for an earlier student changes nothing for a later one.
        texts = [source.runnable for source in self._sources.values() if "scipy" in source.runnable]
        used = {
            w for text in texts for w in re.findall("linalg|optimize|sparse|special|stats", text)
        }
        return structs.replace(launch, preload=[f"scipy.{name}" for name in sorted(used)])

    def _traceback(self, trouble: Trouble) -> str:
        return "\n".join([*map(self._place, trouble.trace[:10]), shortened(trouble.summary, 500)])

    def _place(self, line: Line) -> str:
        path, number = line
        if (source := self._sources.get(path)) is None:
            return f"the provided {shortened(PurePosixPath(path).stem, 60)}"
        code = "".join(source.text.split("\n")[number - 1 : number]).strip()
        return f"{source.place(number)}\n    {shortened(code, 200)}"
