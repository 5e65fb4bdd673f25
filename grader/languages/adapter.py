"""What the engine needs of a language."""

from collections.abc import Sequence
from typing import Any, Protocol

from msgspec import Struct

from grader.languages.file_selection import Reader
from grader.languages.sources import Function, Program
from grader.results import Status
from grader.sandbox.launch import Limits
from grader.sandbox.sandboxes import Sandbox
from grader.sandbox.worker import Worker


class Rules(Struct, frozen=True):
    """What an assignment asks of code in any language."""

    functions: dict[str, Function]
    packages: list[str]
    limits: Limits


class Reply(Struct, frozen=True):
    """What one call of a student's function came to."""

    value: Any = None
    failure: Status | None = None
    message: str = ""  # of a failure: what happened, with the student's own lines
    printed: str = ""
    encoded: bytes = b""  # the value in `wire` form, where it came that way


class Runner(Protocol):
    """Runs one student's code. Whatever a worker sends is the student's, so it is not trusted."""

    @property
    def notes(self) -> list[str]:
        """For the student: what went wrong while loading."""

    def start(self, sandbox: Sandbox) -> Worker:
        """A worker that is ready for requests. Its first answer must come before any of the
        student's code runs, since the clock starts then.

        Raises Stopped where the student's code prevents that, and GraderError where it is not
        their fault, as when the language is not installed.
        """

    def request(self, function: Function, calls: Sequence[bytes]) -> bytes:
        """One request for many calls, each a list of arguments in `wire` form."""

    def reply(self, function: Function, answer: bytes) -> Reply:
        """The worker sends one answer for each call. Raises ValueError for a garbled one."""


class Language(Reader, Protocol):
    def runner(self, program: Program, rules: Rules) -> Runner: ...

    def version(self) -> str:
        """Of what runs it here. A kept result is only good for the same one."""

    def show(self, value: Any, digits: int | None = None) -> str:
        """A small value as code that gives it exactly or, with `digits`, rounded for reading."""

    def stubs(self, assignment: str, functions: Sequence[Function]) -> dict[str, str]:
        """What students start from, provided functions included, by path inside their folder."""
