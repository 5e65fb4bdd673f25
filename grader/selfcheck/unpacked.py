"""An unpacked handout, and the student's work in it."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from grader import intake
from grader.assignment import suite
from grader.assignment.loaded import load_assignment
from grader.assignment.suite import Suite
from grader.errors import InputError
from grader.files import write_atomically
from grader.intake.kinds import is_code
from grader.languages.known import LANGUAGES
from grader.scoring.grader import Files

CHECKS = ".grader"  # the public checks, their cases, and the engine
COLLABORATORS = "collaborators.txt"
_BACKUP = "backup"
_NOBODY_YET = "# Name everyone you worked with, one on each line, or write: nobody\n"


def lacking(frozen: Suite, language: str) -> list[str]:
    """The provided functions that have no version in it. With any, the handout leaves it out."""
    return [n for n, f in frozen.functions.items() if f.provided and language not in f.provided]


def starting_files(frozen: Suite) -> dict[str, bytes]:
    """The student's folder as it is handed out. Like a hand-in's, the paths begin with its name."""
    texts = {COLLABORATORS: _NOBODY_YET}
    for language in LANGUAGES.values():
        if not lacking(frozen, language.name):
            texts |= language.stubs(frozen.name, list(frozen.functions.values()))
    return {f"{frozen.name}/{path}": text.encode() for path, text in texts.items()}


class UnpackedHandout:
    def __init__(self, *places: Path) -> None:
        """The handout that holds the first of `places` to lie in one."""
        folders = [f for place in map(Path.resolve, places) for f in (place, *place.parents)]
        top = next((folder for folder in folders if (folder / CHECKS / suite.FILE).is_file()), None)
        if top is None:
            raise InputError(
                f"{folders[0]} is not in a handout: no {CHECKS} folder is in it or above it. "
                "Unpack the handout, and run this in the folder that holds its README."
            )
        self.top = top
        self.assignment = load_assignment(top / CHECKS, top / CHECKS / suite.FILE)
        self.suite = self.assignment.suite
        self.folder = top / self.suite.name

    def read(self, path: Path | None = None) -> dict[str, bytes]:
        """The student's folder, or else `path`, without the data, which is never handed in."""
        files = intake.one(path or self.folder).read()
        data, prefix = self.suite.config.data.lower(), "" if path else f"{self.suite.name}/"
        return {
            prefix + name: content
            for name, content in files.items()
            if PurePosixPath(name).name.lower() != data
        }

    def untouched(self, files: Files) -> set[str]:
        """The files that are still as they were handed out, but for their layout."""
        start = self._start
        return {p for p in start.keys() & files.keys() if start[p].split() == files[p].split()}

    def back_up(self, files: Files) -> list[str]:
        """Keep a copy of the code, since unpacking the handout again puts the stubs back.

        Returns a warning for the student if that seems to have happened.
        """
        backup, untouched = self.top / _BACKUP, self.untouched(files)
        with suppress(OSError):  # a folder that cannot be written can still be checked
            for path in files.keys() & self._start.keys() - untouched:
                # Renamed, so that a copy is never taken for the work itself.
                write_atomically(backup / f"{PurePosixPath(path).name}.bak", files[path])
        return [
            f"{path} is as it was handed out, as if the handout was unpacked over your work. "
            f"Your last checked version is {_BACKUP}/{copy}. Copy it back, or delete it."
            for path in sorted(filter(is_code, untouched))
            if (backup / (copy := f"{PurePosixPath(path).name}.bak")).is_file()
        ]

    @cached_property
    def _start(self) -> dict[str, bytes]:
        return starting_files(self.suite)
