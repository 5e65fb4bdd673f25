"""`grader new`."""

from pathlib import Path
from typing import Annotated

import typer


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Start a course: a small assignment that works, and two invented submissions.

    Example: grader new my-course
    """
    import shlex
    import shutil

    from grader.errors import InputError
    from grader.text import printable

    template = Path(__file__).parents[1] / "template"
    if not template.is_dir():
        raise InputError("a handout's copy of mlgrader cannot start a course. Install it in full.")
    for taken in (folder / entry.name for entry in sorted(template.iterdir())):
        if taken.exists() or taken.is_symlink():
            raise InputError(f"{taken} already exists, so nothing was written. Name a new folder.")
    try:
        for file in template.rglob("*"):
            if file.is_file() and "__pycache__" not in file.parts:
                copy = folder / file.relative_to(template)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)  # without its mode: an installed file may be read-only
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}.") from None
    steps = [f"cd {shlex.quote(str(folder))}", "grader grade hw1", "grader verify hw1"]
    print(printable("\n  ".join([f"Wrote a course in {folder}. Try it:", *steps])))
