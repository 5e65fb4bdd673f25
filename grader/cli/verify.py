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
    """Test the checks on right solutions, junk, known mistakes and mutants. Exits 1 on a fault.

    Example: grader verify hw1
    """
    from grader import progress
    from grader.assignment import config
    from grader.batch.grading_process import Setup
    from grader.freezing import store
    from grader.verify import findings, run

    folder = config.find(assignment)
    with progress.waiting("Drawing the cases"):
        cases = store.graded(folder, data)
    private = [folder, store.folder()]
    setup = Setup(assignment=folder, cases=cases, private=private, confined=not unconfined)
    sections = run.verify(setup, jobs)
    print(findings.report(folder.name, sections))
    if any(section.faults for section in sections):
        raise typer.Exit(1)
