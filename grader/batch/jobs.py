"""What passes between a run and the processes that grade for it."""

from collections.abc import Collection
from typing import Protocol

from msgspec import Struct

from grader.languages.known import LANGUAGES
from grader.results import Submission


class Setup(Struct, frozen=True, kw_only=True):
    assignment: str
    cases: str
    edition: str  # of the assignment and the engine, when the run began
    private: list[str]  # what student code must be shown unable to read
    confined: bool
    patience: float  # CPU seconds that the checks themselves may spend on one student


class Job(Struct):
    """One hand-in. It does not say whose, so its result can depend on its content alone."""

    files: dict[str, bytes]
    interpreters: dict[str, str]  # the version of each that these files may need


class Graded(Struct, tag=True):
    submission: Submission
    confinement: str
    lasting: bool  # nothing in it is the machine's doing, so it may be kept


class Failed(Struct, tag=True):
    """The grader failed on one job."""

    cause: str
    retry: bool = True  # a new process may do better


class Halt(Struct, tag=True):
    """Nobody can be graded on this machine."""

    cause: str
    bad_input: bool = False


class Ready(Struct, tag=True):
    """The answer to a Setup."""


class Graders(Protocol):
    width: int  # how many jobs it is worth having under way

    def grade(self, job: Job) -> Graded | Failed:
        """Called from many threads. Raises only where nobody can be graded."""

    def close(self) -> None:
        """End all work, so that no call of `grade` goes on waiting."""


def interpreters(paths: Collection[str]) -> dict[str, str]:
    return {
        name: language.version()
        for name, language in LANGUAGES.items()
        if any(path.lower().endswith(language.suffixes) for path in paths)
    }
