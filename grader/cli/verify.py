"""`grader verify`."""

from pathlib import Path
from typing import Annotated

import typer


def verify(
    assignment: Annotated[str, typer.Argument(help="A name under reference/, or a folder.")],
    data: Annotated[Path | None, typer.Option(help="The data file to draw cases from.")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="Default: every core.")] = None,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="No sandbox, for systems that have none.")
    ] = False,
) -> None:
    """Test the checks on right solutions, stubs, known mistakes and mutants. Exits 1 on a fault.

    Example: grader verify hw1
    """
    from functools import partial

    from rich.console import Console
    from rich.progress import track

    from grader.assignment import config
    from grader.batch.pool import cores
    from grader.checking import store
    from grader.verify import report, run
    from grader.verify.lab import Setup

    folder = config.find(assignment)
    console = Console(stderr=True)
    with console.status("Drawing the cases"):
        setup = Setup(folder, store.graded(folder, data), confined=not unconfined)
    quiet = not console.is_terminal
    bar = partial(track, description="Verifying", console=console, transient=True, disable=quiet)
    sections = run.verify(setup, jobs or cores(), bar)
    print(report.text(folder.name, sections))
    if any(section.faults for section in sections):
        raise typer.Exit(1)
