"""The trusted side of running a student's Octave, and finding the program that runs it."""

import shutil
import subprocess
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import structs

from grader.errors import GraderError, InputError
from grader.languages.adapter import Reply, Request, Rules
from grader.languages.octave import errors, messages
from grader.languages.octave.scratch_folder import START, ScratchFolder
from grader.languages.sources import Function, Program
from grader.sandbox.launch import Launch, Limits
from grader.sandbox.sandboxes import Sandbox
from grader.sandbox.watchdog import Stopped
from grader.sandbox.worker import Worker

_FOOTPRINT_MB = 512  # the interpreter's libraries, and the buffers of OpenBLAS
_OPTIONS = ["--norc", "--quiet", "--no-history", "--no-line-editing", "--no-window-system"]


class OctaveRunner:
    def __init__(self, program: Program, rules: Rules) -> None:
        self._program, self._rules = program, rules
        self._folder = ScratchFolder(program, rules.functions)
        self.notes: list[str] = []  # a file is parsed at its first call, and errors are that call's

    def start(self, sandbox: Sandbox, limits: Limits, substituted: Collection[str]) -> Worker:
        folder = ScratchFolder(self._program, self._rules.functions, substituted)
        worker = sandbox.start(_launch(), folder.files, limits)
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


@cache
def octave_version() -> str:
    if not (found := shutil.which("octave-cli")):
        return "none"
    done = subprocess.run([found, "--version"], stdin=subprocess.DEVNULL, capture_output=True)
    return done.stdout.decode(errors="replace").partition("\n")[0]


def _launch() -> Launch:
    """Raises InputError where there is no Octave."""
    found = shutil.which("octave-cli")
    if found is None:
        raise InputError(
            "This hand-in is in Octave, and octave-cli is not on this machine's PATH. Install it "
            "(`sudo apt-get install octave`, or `brew install octave`), and grade again."
        )
    program = Path(found).resolve()
    prefix = program.parents[1]
    readable = [program, prefix / "lib", prefix / "lib64", prefix / "share" / "octave"]
    # Homebrew keeps each library in a folder of its own.
    readable += [folder for folder in prefix.parents if folder.name == "Cellar"]
    return Launch(
        argv=[str(program), *_OPTIONS, "--eval", START],
        # Conda's build finds its own files only by this, which activating an environment sets.
        environment={"OCTAVE_HOME": str(prefix)} if (prefix / "conda-meta").is_dir() else {},
        footprint_mb=_FOOTPRINT_MB,
        readable=[str(path) for path in readable if path.exists()],
    )
