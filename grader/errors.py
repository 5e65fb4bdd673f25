"""The two ways a command can fail. Each message is written for the user and names the cause."""

from collections.abc import Sequence


class InputError(Exception):
    """The user's input or usage is at fault."""

    status = 2  # with which the process exits


class GraderError(Exception):
    """The grader or its machine is at fault. Never a student's zero."""

    status = 3


class Unconfinable(GraderError):
    def __init__(self, cause: str, packages: Sequence[str] = ()) -> None:
        """`packages` are those that the assignment allows, as pip calls them."""
        super().__init__(cause, packages)
        self.cause, self.packages = cause, packages

    def __str__(self) -> str:
        return (
            f"student code cannot be confined here: {self.cause}.\n"
            "Grade on Linux 5.13 or later with libseccomp, or pass --unconfined for code that you "
            "trust."
        )


def cause_of(error: OSError) -> str:
    """The system's words and the file's name, without Python's error number."""
    words = error.strerror or str(error)
    return f"{words} ({error.filename})" if error.filename else words
