"""An assignment's cases, frozen with the reference's answers. Scores depend on these alone."""

import zlib
from functools import cached_property
from pathlib import Path

from msgspec import Struct, msgpack

from grader.assignment.config import Config
from grader.authoring import CheckOptions
from grader.errors import InputError
from grader.files import content_hash
from grader.languages.sources import Course, Function
from grader.scripts.steps import Call, Kind

# A folder that holds this file (a handout, a platform's bundle) is graded by it as it stands.
FILE = "cases.frozen"
GRADED_SEED = "graded"
IMPORT_SEED = b"import"  # for what a file of checks draws outside its functions


class Case(Struct, array_like=True):
    values: bytes  # the check's arguments by name, in wire form
    student: list[int]  # the calls that the check makes of a right answer: indices of Suite.calls
    reference: list[int]
    seed: bytes = b""  # of its random numbers, if it may draw any
    is_script: bool = False  # or else each of its calls stands alone


def check_id(module: str, name: str) -> str:
    return f"{module}::{name}"


class Check(Struct, kw_only=True):
    module: str
    name: str
    title: str
    options: CheckOptions
    functions: list[str]  # those of its question that it uses
    set_up: list[str] = []  # and those of other questions
    cases: list[Case]  # smallest first

    @property
    def id(self) -> str:
        return check_id(self.module, self.name)

    @property
    def uses(self) -> list[str]:
        return self.functions + self.set_up

    @property
    def names_mistakes(self) -> bool:
        return self.options.weight > 0 and not self.options.hidden


class Variant(Struct):
    """How one wrong solution behaves on the frozen cases."""

    # By check id, the cases that it fails, each with the value that `expect` refused, if it did.
    fails: dict[str, dict[int, bytes | None]]
    answers: dict[int, bytes | None]  # by call, where they are not the reference's; None: it raised


class KnownMistake(Struct):
    id: str
    function: str
    hint: str
    variants: list[Variant]
    keeps: float = 0
    digest: str = ""  # of the code that it depends on


class Dependencies(Struct):
    """What it takes to use a check's cases again, after an edit elsewhere in the assignment."""

    digest: str = ""  # of the code that it depends on
    names: list[str] = []  # that it has looked up in the reference
    helpers: list[str] = []  # those of the starter's that it takes from `student`


class Suite(Struct, kw_only=True, dict=True):
    name: str
    config: Config
    data: str  # in words
    functions: dict[str, Function]
    kinds: dict[str, Kind]  # of the names that the checks use
    course: Course
    python_only: str  # why the checks do not suit Octave, if they do not
    calls: list[Call]
    answers: list[bytes]  # the reference's, one for each call: a value, or a Raised
    checks: list[Check]
    mistakes: list[KnownMistake]
    dependencies: dict[str, Dependencies] = {}  # by check id

    @cached_property
    def index(self) -> dict[Call, int]:
        return {call: index for index, call in enumerate(self.calls)}

    @cached_property
    def calls_of(self) -> dict[str, list[int]]:
        """By function, the indices of the calls that the checks make of the student's."""
        asked = sorted({i for check in self.checks for case in check.cases for i in case.student})
        return {f: [i for i in asked if self.calls[i].is_of(f)] for f in self.functions}

    @cached_property
    def iterated(self) -> list[str]:
        """The functions whose results a check steps through, as it does a generator's."""
        return sorted({call.function for call in self.calls if call.operation in ("iter", "next")})

    @cached_property
    def fingerprint(self) -> str:
        return content_hash(msgpack.encode((self.calls, self.answers, self.checks)))

    @cached_property
    def points(self) -> dict[str, float]:
        """Each check's share of its question's points, by id."""
        shares = {}
        for question in self.config.questions:
            checks = [check for check in self.checks if check.options.question == question.id]
            total = sum(check.options.weight for check in checks)
            for check in checks:
                share = check.options.weight / total if total else 1 / len(checks)
                shares[check.id] = share * question.points
        return shares


def encode(suite: Suite) -> bytes:
    return zlib.compress(msgpack.encode(suite), level=3)


def load(path: Path) -> Suite:
    try:
        return msgpack.decode(zlib.decompress(path.read_bytes()), type=Suite)
    except (OSError, ValueError, zlib.error) as error:
        raise InputError(f"{path} cannot be read ({error}). Delete or replace it.") from None
