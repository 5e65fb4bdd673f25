"""Finding Octave, and the files that it needs to read."""

import shutil
import subprocess
from functools import cache
from pathlib import Path

from grader.errors import InputError
from grader.sandbox.launch import Launch

_FOOTPRINT_MB = 512  # the interpreter's libraries, and the buffers of OpenBLAS
_OPTIONS = ["--norc", "--quiet", "--no-history", "--no-line-editing", "--no-window-system"]


@cache
def version() -> str:
    if not (found := shutil.which("octave-cli")):
        return "none"
    done = subprocess.run([found, "--version"], stdin=subprocess.DEVNULL, capture_output=True)
    return done.stdout.decode(errors="replace").partition("\n")[0]


def launch(code: str) -> Launch:
    """An Octave that evaluates `code`. Raises InputError where there is none."""
    found = shutil.which("octave-cli")
    if found is None:
        raise InputError(
            "This hand-in is in Octave, and octave-cli is not on this machine's PATH. Install it "
            "(`sudo apt-get install octave`, or `brew install octave`), and grade again."
        )
    program = Path(found).resolve()
    prefix = program.parents[1]
    readable = [program, prefix / "lib", prefix / "lib64", prefix / "share" / "octave"]
    # Homebrew keeps each library in a folder of its own.
    readable += [folder for folder in prefix.parents if folder.name == "Cellar"]
    return Launch(
        argv=[str(program), *_OPTIONS, "--eval", code],
        # Conda's build finds its own files only by this, which activating an environment sets.
        environment={"OCTAVE_HOME": str(prefix)} if (prefix / "conda-meta").is_dir() else {},
        footprint_mb=_FOOTPRINT_MB,
        readable=[str(path) for path in readable if path.exists()],
    )
