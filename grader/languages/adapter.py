"""What the engine needs of a language."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, Protocol

from msgspec import Struct

from grader.languages.sources import Function, Program, Source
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
    changed: list[int] = []  # the positions of the arguments that the call changed
    from_numpy: bool = False  # which `wire` does not tell of a truth value, or of strings


class Request(Struct, frozen=True):
    """A call that the student's code makes of a substitute, in the middle of one of ours."""

    function: str
    arguments: list[Any]


class Runner(Protocol):
    """Runs one student's code. Whatever a worker sends is the student's, so it is not trusted."""

    @property
    def notes(self) -> list[str]:
        """For the student: what went wrong while loading."""

    def start(self, sandbox: Sandbox, limits: Limits, substituted: Collection[str]) -> Worker:
        """A worker that is ready for requests, and leaves it to us to answer the student's calls
        of the `substituted` functions. Its first message must come before any of their code
        runs, since the clock starts then.

        Raises Stopped where the student's code prevents that, and GraderError where it is not
        their fault, as when the language is not installed.
        """

    def request(self, function: Function, calls: Sequence[bytes]) -> bytes:
        """One request for many calls, each a list of arguments in `wire` form."""

    def reply(self, function: Function, message: bytes) -> Reply | Request:
        """Each call ends with one Reply. Raises ValueError for a garbled message."""

    def response(self, value: Any) -> bytes:
        """To a Request. With None, the student's own version is called after all."""


class Syntax(Protocol):
    """A module that writes the language."""

    def show(self, value: Any, digits: int | None = None) -> str:
        """A small value as code that gives it exactly or, with `digits`, rounded for reading."""

    def show_call(self, name: str, arguments: Sequence[str], outputs: int) -> str:
        """The line to paste."""

    def show_outputs(self, outputs: Sequence[str | None]) -> str:
        """Several outputs of one call, less those that are None."""

    def stubs(self, assignment: str, functions: Sequence[Function]) -> dict[str, str]:
        """What students start from, provided functions included, by path inside their folder."""


class Language(Struct, frozen=True):
    name: str
    suffixes: tuple[str, ...]  # the usual one first
    read: Callable[[str, bytes], Source | None]  # None for a file of another language
    syntax: Syntax
    runner: Callable[[Program, Rules], Runner]
    version: Callable[[], str]  # of what runs it here. A kept result is only good for the same one
    other_vector: Any  # a vector in the form that is next most common here
