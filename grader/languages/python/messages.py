"""What the grader and a Python worker say to each other."""

from typing import Literal

from msgspec import Struct

Line = tuple[str, int]  # a file, relative to the scratch folder, and a line in it


class Load(Struct):
    """The first request. It is answered by a Reached for each step, then by Loaded."""

    defined_in: dict[str, str]  # function -> file
    folders: list[str]  # where imports are looked for
    packages: list[str]
    readable: list[str]  # what the sandbox lets it read, whether or not there is one
    listable: list[str]
    skip: list[Line]  # top-level statements that ended an earlier worker
    substituted: dict[str, list[str]]  # function -> its parameters in the assignment


class Reached(Struct, tag=True):
    line: Line | None  # None before any of the student's code


class Trouble(Struct):
    summary: str  # ZeroDivisionError: division by zero
    trace: list[Line] = []  # outermost first


class Loaded(Struct, tag=True):
    troubles: list[Trouble]


class Calls(Struct, array_like=True):
    function: str
    arguments: list[bytes]


class Called(Struct, array_like=True):
    """The end of a call or, as "asks", a call of a substitute, which waits for a value."""

    outcome: Literal["returned", "raised", "missing", "memory", "arguments", "asks"]
    value: bytes = b""
    printed: str = ""
    trouble: Trouble | None = None
    changed: list[int] = []
    from_numpy: bool = False
