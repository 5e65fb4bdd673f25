"""An unpacked handout, the student's work in it, and the archive that they hand in."""

import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from grader import intake
from grader.assignment import suite
from grader.assignment.loaded import load_assignment
from grader.assignment.suite import Suite
from grader.errors import InputError
from grader.files import tar_of, write_atomically
from grader.intake import kinds
from grader.languages.known import LANGUAGES
from grader.scoring.grader import Files, program_in
from grader.text import listed

CHECKS = ".grader"  # the public checks, their cases, and the engine
COLLABORATORS = "collaborators.txt"
_BACKUP = "backup"
_NOBODY_YET = "# Name everyone you worked with, one on each line, or write: nobody\n"
# A folder of its own, since the handout is called NAME.tar too, and since unpacking the archive
# where it lies must not put old work over new.
_HAND_IN = "hand-in"


def lacking(frozen: Suite, language: str) -> list[str]:
    """The provided functions that have no version in it. With any, the handout leaves it out."""
    return [n for n, f in frozen.functions.items() if f.provided and language not in f.provided]


def offered(frozen: Suite) -> list[str]:
    """The languages of the handout."""
    names = [name for name in frozen.course.languages if not lacking(frozen, name)]
    if not (starter := frozen.course.starter):
        return names
    return [n for n in names if any(p.endswith(LANGUAGES[n].suffixes) for p in starter)] or names


def stubs(frozen: Suite, language: str) -> dict[str, bytes]:
    """For all that the starter does not have."""
    starter, suffixes = frozen.course.starter, LANGUAGES[language].suffixes
    code = b"\n".join(content for path, content in starter.items() if path.endswith(suffixes))
    has = {*starter, *map(bytes.decode, re.findall(rb"\w+", code))}
    functions = [function for function in frozen.functions.values() if function.top not in has]
    texts = LANGUAGES[language].syntax.stubs(frozen.name, functions)
    return {path: text.encode() for path, text in texts.items() if path not in starter}


def starting_files(frozen: Suite) -> dict[str, bytes]:
    """The student's folder as it is handed out. Like a hand-in's, the paths begin with its name."""
    files = {COLLABORATORS: _NOBODY_YET.encode()} | frozen.course.starter
    for language in offered(frozen):
        files |= stubs(frozen, language)
    return {f"{frozen.name}/{path}": content for path, content in files.items()}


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
        self.unread: list[str] = []  # the files that the last `read` found too large

    def read(self, path: Path | None = None) -> dict[str, bytes]:
        """The student's folder, or else `path`, without the data, which is never handed in."""
        files, unread = intake.one(path or self.folder).contents()
        data, prefix = self.suite.config.data.lower(), "" if path else f"{self.suite.name}/"

        def is_theirs(name: str) -> bool:
            return PurePosixPath(name).name.lower() != data

        self.unread = [prefix + name for name in unread if is_theirs(name)]
        return {prefix + name: content for name, content in files.items() if is_theirs(name)}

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
                write_atomically(backup / _backup_name(path), files[path])
        return [
            f"{path} is as it was handed out, as if the handout was unpacked over your work. "
            f"Your last checked version is {_BACKUP}/{copy}. Copy it back, or delete it."
            for path in sorted(filter(kinds.is_code, untouched))
            if (backup / (copy := _backup_name(path))).is_file()
        ]

    @cached_property
    def _start(self) -> dict[str, bytes]:
        return starting_files(self.suite)


def _backup_name(path: str) -> str:
    return f"{path.partition('/')[2]}.bak"


def pack(handout: UnpackedHandout, files: Files) -> tuple[Path, list[str]]:
    """Write the archive. Returns its path and what it holds."""
    name = handout.suite.name
    program = program_in(files, handout.suite)
    untouched = handout.untouched(files)
    if untouched == files.keys():
        raise InputError(f"{handout.folder} is as it was handed out, so nothing was packed.")
    # An archive in the folder, such as an earlier hand-in, was read as a folder of that name.
    archived = {p for p in files if any(map(kinds.is_named_archive, p.split("/")[:-1]))}
    # With no code at all, a write-up would be refused, where with the stubs it is marked.
    needed = {f"{name}/{COLLABORATORS}", *(program.sources or untouched)}
    kept = {p: files[p] for p in files if p in needed or p not in untouched | archived}
    if program_in(kept, handout.suite).defined_in != program.defined_in:
        kept = dict(files)  # the stubs' place decided which of two copies is graded
    path = handout.top / _HAND_IN / f"{name}.tar"
    write_atomically(path, tar_of(kept))
    return path, sorted(kept)


def omissions(handout: UnpackedHandout, files: Files) -> list[str]:
    """What the student seems to have forgotten."""
    name, warnings = handout.suite.name, []
    written = any(question.manual for question in handout.suite.config.questions)
    if written and not any(map(_is_document, files)):
        beside = sorted(p.name for p in handout.top.iterdir() if _is_document(p.name))
        beside = [file for file in beside if file != "README.md"]
        warnings.append(
            f"No write-up was found in {name}/. Put yours there, such as writeup.pdf, and pack "
            "again." + (f" Only that folder is packed, and not {listed(beside)}." if beside else "")
        )
    if not any("collaborat" in p.lower() for p in files.keys() - handout.untouched(files)):
        warnings.append(
            f'{name}/{COLLABORATORS} is not filled in. If you worked alone, write "nobody".'
        )
    if handout.unread:
        warnings.append(f"Too large to hand in, and not packed: {listed(handout.unread)}.")
    return warnings


def _is_document(path: str) -> bool:
    name = PurePosixPath(path).name.lower()
    is_other = "collaborat" in name or name.endswith((".png", ".ipynb"))
    return kinds.may_hold_answers(name) and not is_other
