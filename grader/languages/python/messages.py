"""What the grader and a Python worker say to each other."""

from typing import Literal

from msgspec import Struct

from grader.edits.tree import Block
from grader.scripts.steps import Call, Kind
from grader.values.wire import Raised

Line = tuple[str, int]  # a file, relative to the scratch folder, and a line in it


class Substituted(Struct):
    """A name that the grader answers for."""

    kind: Kind
    parameters: list[str]
    by_script: bool


class Load(Struct):
    """The first request. It is answered by a Reached for each step, then by Loaded."""

    defined_in: dict[str, str]  # name -> file
    programs: dict[str, str]
    variables: list[str]
    modules: dict[str, str]  # file -> the name that it is imported by, where that is known
    spellings: dict[str, str]  # name -> theirs, in another letter case
    replaced_stubs: dict[str, list[str]]  # file -> those of the names that it has as stubs
    aliases: dict[str, str]  # what is imported or run -> file
    folders: list[str]  # where imports are looked for
    packages: list[str]  # as assignment.toml lists them
    importable: list[str]  # the top-level modules of those, and of all that they need
    preloaded: list[str]
    readable: list[str]  # what the sandbox lets it read, whether or not there is one
    listable: list[str]
    skip: list[Line]  # top-level statements that ended an earlier worker
    substituted: dict[str, Substituted]
    in_place: bool  # a substitute's changes to its arguments come back
    forbidden: list[str]
    iterated: list[str]
    given: list[str]  # the files that are the course's, and not the student's own code


class Calls(Struct, array_like=True, tag=0):
    """While the worker waits for an Answered, these are for its callbacks."""

    calls: list[Call]


class Edits(Struct, array_like=True, tag=6):
    """Answered by a Called."""

    blocks: list[Block]  # all others are as they were loaded
    steps: int  # that the code may take, until the next of these
    watch: bool  # the next reply is to say which lines were run


class Answered(Struct, array_like=True, tag=1):
    value: bytes  # with none, the student's own version is called after all
    from_numpy: bool = False


class Reached(Struct, array_like=True, tag=2):
    line: Line | None  # None before any of the student's code


class Trouble(Struct):
    summary: str  # ZeroDivisionError: division by zero
    trace: list[Line] = []  # outermost first


class Loaded(Struct, array_like=True, tag=3):
    troubles: list[Trouble]


class Asks(Struct, array_like=True, tag=4):
    """A step of a substitute or a callback, in the middle of one of ours."""

    call: Call


class Called(Struct, array_like=True, omit_defaults=True, gc=False, tag=5):
    outcome: Literal[
        "returned", "raised", "missing", "memory", "arguments", "unreadable", "stand-in"
    ]
    value: bytes = b""
    printed: str = ""
    trouble: Trouble | None = None
    changed: list[int] = []
    from_numpy: bool = False
    raised: Raised | None = None
    forbidden: dict[str, Line] = {}
