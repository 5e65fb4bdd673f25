from pathlib import Path
from typing import Annotated

import typer

from grader.cli import results_folder
from grader.text import one_line


def report(
    folder: Annotated[Path, typer.Argument(help="A name under results/, or a results folder.")],
) -> None:
    """Apply the marks sheets and policy.toml, and write the reports again. No code is run.

    Example: grader report results/hw2
    """
    from grader import results
    from grader.reports import terminal
    from grader.reports.folder import locked, write

    folder = results_folder.find(folder)
    with locked(folder):
        assessment = write(folder, results.load(folder))
    terminal.print_standing(assessment)
    print(f"\nThe report is {one_line(str(folder / 'index.html'))}")
