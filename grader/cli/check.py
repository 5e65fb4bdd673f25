"""`grader check`."""

from pathlib import Path
from typing import Annotated

import typer


def check(
    path: Annotated[
        Path | None,
        typer.Argument(help="The handout, your folder, a file, or a question. Default: here."),
    ] = None,
    question: Annotated[
        list[str] | None,
        typer.Option("--question", "-q", help="Check only this one: its id, or a function."),
    ] = None,
    fail_under: Annotated[
        float | None,
        typer.Option(min=0, max=100, metavar="PERCENT", help="Exit with 1 below this score."),
    ] = None,
    pack: Annotated[
        bool, typer.Option("--pack", help="Write the archive to hand in, and check that.")
    ] = False,
) -> None:
    """Get feedback on your own work, inside an unpacked handout. It is advice, not a grade.

    Example: grader check --question 3.3
    """
    from grader.errors import GraderError, InputError
    from grader.reports.text import prose
    from grader.selfcheck import advice, unpacked
    from grader.text import one_line

    names = question or []
    if path and not path.exists():
        path, names = None, [*names, str(path)]
    handout = unpacked.UnpackedHandout(path or Path(), Path())
    files, only = advice.at(handout, path or handout.top)
    whole = not path or path.resolve() in (handout.top, handout.folder)
    warnings = handout.back_up(files) if whole or only else []  # never of a copy from elsewhere
    if names:
        only = advice.questions_named(handout.suite, names)
    packed = ""
    if pack:
        if only or not whole:
            raise InputError(f"--pack packs all of {handout.folder}. Name no file or question.")
        archive, contents = unpacked.pack(handout, files)
        packed = "\n  ".join(map(one_line, [f"Hand in {archive}. It holds:", *contents]))
        warnings += unpacked.omissions(handout, files)
        files = handout.read(archive)
    found = advice.advise(handout, files, only)
    sections = [
        found.report().rstrip(),
        packed,
        *(prose(one_line(f"Warning: {w}")) for w in warnings),
    ]
    print("\n\n".join(filter(None, sections)))
    if found.submission.problem:
        raise GraderError(found.submission.problem)
    if fail_under is not None and not found.reaches(fail_under):
        raise typer.Exit(1)
