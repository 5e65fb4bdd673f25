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
    from grader.checking.feedback import prose
    from grader.errors import GraderError, InputError
    from grader.selfcheck import advice, packing
    from grader.selfcheck.workspace import Workspace
    from grader.text import one_line

    names = question or []
    if path and not path.exists():
        path, names = None, [*names, str(path)]
    workspace = Workspace(path or Path(), Path())
    files, only = advice.at(workspace, path or workspace.top)
    whole = not path or path.resolve() in (workspace.top, workspace.folder)
    warnings = workspace.back_up(files) if whole or only else []  # never of a copy from elsewhere
    if names:
        only = advice.questions_named(workspace.suite, names)
    packed = ""
    if pack:
        if only or not whole:
            raise InputError(f"--pack packs all of {workspace.folder}. Name no file or question.")
        archive, contents = packing.pack(workspace, files)
        packed = "\n  ".join(map(one_line, [f"Hand in {archive}. It holds:", *contents]))
        warnings += packing.omissions(workspace, files)
        files = workspace.read(archive)
    found = advice.advise(workspace, files, only)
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
