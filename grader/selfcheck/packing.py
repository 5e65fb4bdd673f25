"""The archive that a student hands in."""

from pathlib import Path, PurePosixPath

from grader.errors import InputError
from grader.files import tar_of, write_atomically
from grader.intake import kinds
from grader.scoring.grader import Files, program_in
from grader.selfcheck.unpacked import COLLABORATORS, UnpackedHandout
from grader.text import listed

# A folder of its own, since the handout is called NAME.tar too, and since unpacking the archive
# where it lies must not put old work over new.
_FOLDER = "hand-in"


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
    path = handout.top / _FOLDER / f"{name}.tar"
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
    return warnings


def _is_document(path: str) -> bool:
    name = PurePosixPath(path).name.lower()
    return kinds.is_writeup(name) and "collaborat" not in name and not name.endswith(".png")
