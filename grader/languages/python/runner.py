"""The trusted side of running a student's Python."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from msgspec import convert, msgpack, structs

from grader.errors import GraderError
from grader.languages.adapter import Reply, Request, Rules
from grader.languages.python import packages
from grader.languages.python.loading import FATAL_STATEMENTS
from grader.languages.python.messages import Called, Calls, Line, Load, Loaded, Reached, Trouble
from grader.languages.sources import Function, Program
from grader.results import Status
from grader.sandbox.launch import Launch, Limits
from grader.sandbox.sandboxes import Sandbox
from grader.sandbox.watchdog import Stopped
from grader.sandbox.worker import Worker
from grader.text import shortened
from grader.values import wire

_PROVIDED = "_provided"
_NOTES = 3
_TROUBLES = 20
_called = msgpack.Decoder(Called)
_progress: msgpack.Decoder[Reached | Loaded] = msgpack.Decoder(Reached | Loaded)


class PythonRunner:
    def __init__(self, program: Program, rules: Rules) -> None:
        self._rules = rules
        self._sources = {p: s for p, s in program.sources.items() if s.language == "python"}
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
            if text := function.provided.get("python"):
                self._files[f"{_PROVIDED}/{name}.py"] = text.encode()
                self._defined_in.setdefault(name, f"{_PROVIDED}/{name}.py")
        self._skipped: dict[Line, str] = {}
        self._troubles: list[Trouble] | None = None  # those of the first worker

    @property
    def notes(self) -> list[str]:
        failed = [f"{self._place(line)}\nIt {why}." for line, why in self._skipped.items()]
        failed += dict.fromkeys(self._traceback(trouble) for trouble in self._troubles or [])
        notes = [
            f"A statement outside your functions failed, and was skipped:\n{f}" for f in failed
        ]
        if len(notes) > _NOTES:
            notes[_NOTES:] = ["More statements outside your functions failed after these."]
        return notes

    def start(self, sandbox: Sandbox, limits: Limits, substituted: Collection[str]) -> Worker:
        launch = self._launch()
        while True:
            worker = sandbox.start(launch, self._files, limits)
            load = Load(
                defined_in=self._defined_in,
                folders=list(dict.fromkeys(self._folders)),
                packages=self._rules.packages,
                readable=launch.readable,
                listable=launch.listable,
                skip=list(self._skipped),
                substituted={name: self._rules.functions[name].parameters for name in substituted},
            )
            reached = None
            try:
                worker.send(msgpack.encode(load), "loading")
                while isinstance(step := _progress.decode(worker.receive()), Reached):
                    reached = step
                if self._troubles is None:
                    self._troubles = step.troubles[:_TROUBLES]
                return worker
            except Stopped as stopped:
                cause, why = stopped.cause, str(stopped)
            except ValueError:
                worker.close()
                cause, why = Status.CRASHED, "wrote over its connection to the grader"
            if reached is None:
                raise GraderError(f"Python did not start in the sandbox: it {why}")
            if reached.line is None or len(self._skipped) > 2 * FATAL_STATEMENTS:
                raise Stopped(cause, f"{why} while its file was being loaded")
            self._skipped[reached.line] = why

    def request(self, function: Function, calls: Sequence[bytes]) -> bytes:
        return msgpack.encode(Calls(function.name, list(calls)))

    def response(self, value: Any) -> bytes:
        return b"" if value is None else wire.encode([value, isinstance(value, np.ndarray)])

    def reply(self, function: Function, message: bytes) -> Reply | Request:
        called = _called.decode(message)
        if called.outcome == "returned":
            value = wire.decode(called.value)
            return Reply(
                value, None, "", called.printed, called.value, called.changed, called.from_numpy
            )
        if called.outcome == "asks":
            return Request(*convert(wire.decode(called.value), tuple[str, list[Any]]))
        name, trouble = function.name, called.trouble or Trouble("")
        missing = f"{name} is not a function once your file has run. Any notes say why."
        failure, text = {
            "raised": (Status.RAISED, self._traceback(trouble)),
            "memory": (Status.OUT_OF_MEMORY, f"{name} {self._rules.limits.out_of_memory}."),
            "arguments": (Status.RAISED, function.wrong_parameters(trouble.summary)),
            "missing": (Status.MISSING, missing),
        }[called.outcome]
        return Reply(None, failure, text, called.printed)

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
