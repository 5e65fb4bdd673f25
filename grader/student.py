"""A student's own functions, in any language, for the scripts that run their experiments."""

import atexit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import structs

from grader.assignment.suite import Suite
from grader.checking.grading import program_in
from grader.checking.student import Sandboxed
from grader.errors import InputError
from grader.results import Status
from grader.sandbox.launch import Limits
from grader.sandbox.sandboxes import Unconfined
from grader.selfcheck.advice import at
from grader.selfcheck.workspace import Files, Workspace
from grader.values import wire
from grader.values.compare import Mismatch, conform

_UNLIMITED = Limits(call_seconds=1e9, function_seconds=1e9, memory_mb=2**20)


class Functions:
    """Each attribute is a function of the student's. One that fails raises InputError."""

    def __init__(self, files: Files, frozen: Suite) -> None:
        self._suite = frozen
        sandbox = Unconfined()
        atexit.register(sandbox.close)
        program = program_in(files, frozen)
        self._student = Sandboxed(
            program, structs.replace(frozen.rules, limits=_UNLIMITED), sandbox
        )
        atexit.register(self._student.restart)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_") or name not in self._suite.functions:
            raise AttributeError(name)
        return partial(self._call, name)

    def _call(self, name: str, *arguments: Any) -> Any:
        reply = self._student.ask((name, wire.encode(list(arguments))))
        self._student.replies.clear()  # the full data is too large to keep for every call
        if reply.failure is Status.MISSING:
            raise InputError(reply.message)
        if reply.failure:
            raise InputError(f"{name} failed: {reply.message}")
        answers = zip(self._suite.calls, self._suite.answers, strict=True)
        like = next((answer for call, answer in answers if call[0] == name), None)
        try:
            return conform(reply.value, wire.decode(like), any_size=True) if like else reply.value
        except Mismatch:
            raise InputError(
                f"{name} returned the wrong kind of value. Run the self-check."
            ) from None


def load(code: Path) -> Functions:
    """The functions in the folder `code` of an unpacked handout, with no limit of time."""
    workspace = Workspace(code)
    files, _ = at(workspace, code)
    return Functions(files, workspace.suite)
