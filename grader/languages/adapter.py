"""What the engine needs of a language."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Protocol

from msgspec import Struct

from grader.edits.tree import Block, Dialect
from grader.languages.sources import Function, Program, Source
from grader.sandbox.launch import Limits
from grader.sandbox.sandboxes import Sandbox
from grader.sandbox.worker import Worker
from grader.scripts.steps import Call, Reply


class Rules(Struct, frozen=True):
    """What an assignment asks of code in any language."""

    functions: dict[str, Function]
    packages: list[str]
    limits: Limits
    forbidden: list[str] = []  # by any question
    iterated: list[str] = []  # the functions whose results checks step through

    def function(self, name: str) -> Function:
        """A check may also use what is not asked for, such as another method."""
        return self.functions.get(name) or Function(name=name, parameters=[])


# Answers a step that the student's code asks for, or gives None to leave it to their own version.
Serve = Callable[[Call], Reply | None]


class Work(Struct, array_like=True):
    """What edited code has done since the edit before."""

    steps: int
    loads: bool  # the new edit, as far as can be told without calling it
    lines: list[tuple[str, int]] | None = None  # by path, where the language can tell


class Runner(Protocol):
    """Runs one student's code. Whatever a worker sends is the student's, so it is not trusted."""

    @property
    def notes(self) -> list[str]:
        """For the student: what went wrong while loading."""

    def start(
        self,
        sandbox: Sandbox,
        limits: Limits,
        substituted: Collection[str],
        serve: Serve,
        program: str | None = None,
    ) -> Worker:
        """A worker that is ready for requests, and leaves it to us to answer for the `substituted`
        names, even while it loads. Its first message must come before any of their code runs,
        since the clock starts then. One that is for a `program` loads nothing else.

        Raises Stopped where the student's code prevents that, and GraderError where it is not
        their fault, as when the language is not installed.
        """

    def request(self, calls: Sequence[Call], earlier: Sequence[tuple[Call, Reply]]) -> bytes:
        """For many calls of one function that stand alone, or for one step of a script, after the
        `earlier` ones."""

    def reply(self, call: Call, message: bytes) -> Reply | Call:
        """Each call ends with one Reply. Before that, the code may ask for steps of its own.

        Raises ValueError for a garbled message."""

    def response(self, reply: Reply | None) -> bytes:
        """To a step that the code has asked for."""

    def edit(self, blocks: Sequence[Block], steps: int, watch: bool) -> bytes:
        """A request to run these blocks in place of those at their lines, for at most `steps` in
        all. Its reply holds a Work, which has the lines if the request before it was to `watch`."""


class Syntax(Protocol):
    """A module that writes the language."""

    def show(self, value: Any, digits: int | None = None) -> str:
        """A small value as code that gives it exactly or, with `digits`, rounded for reading."""

    def show_call(self, name: str, arguments: Sequence[str], outputs: int) -> str:
        """The line to paste."""

    def show_kept(self, name: str, code: str, outputs: int) -> str:
        """A line that keeps what `code` gives, for a later one."""

    def show_part(self, name: str, path: Sequence[Any], outputs: int) -> str:
        """A part of what was kept."""

    def show_outputs(self, outputs: Sequence[str | None]) -> str:
        """Several outputs of one call, less those that are None."""

    def stubs(self, assignment: str, functions: Sequence[Function]) -> dict[str, str]:
        """What students start from, provided functions included, by path inside their folder."""


class Language(Struct, frozen=True):
    name: str
    suffixes: tuple[str, ...]  # the usual one first
    read: Callable[[str, bytes], Source]  # bad input never raises
    read_cells: Callable[[str, Mapping[int, str]], Source]  # a notebook's, by their numbers
    syntax: Syntax
    runner: Callable[[Program, Rules], Runner]
    version: Callable[[], str]  # of what runs it here. A kept result is only good for the same one
    other_vector: Any  # a vector in the form that is next most common here
    dialect: Dialect
