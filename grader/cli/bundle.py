"""`grader bundle`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from grader.reports.gradescope import Visibility


class Platform(StrEnum):
    AUTOLAB = "autolab"
    GRADESCOPE = "gradescope"


def bundle(
    platform: Annotated[Platform, typer.Argument(case_sensitive=False)],
    assignment: Annotated[str, typer.Argument(help="A name under reference/, or a folder.")],
    out: Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="Where to write.")],
    data: Annotated[Path | None, typer.Option(help="The data file to draw cases from.")] = None,
    timeout: Annotated[
        int | None,
        typer.Option(
            min=10, metavar="SECONDS", help="A job's time there. Default: the platform's own."
        ),
    ] = None,
    memory: Annotated[
        int | None,
        typer.Option(
            min=576, metavar="MB", help="A job's memory there. Default: the platform's own."
        ),
    ] = None,
    visibility: Annotated[
        Visibility, typer.Option(help="When Gradescope shows students their feedback.")
    ] = Visibility.VISIBLE,
) -> None:
    """Build the upload that grades on Autolab or Gradescope. It holds the answers.

    Example: grader bundle gradescope hw2 --out dist/gradescope --data HW2Data.mat
    """
    from grader import progress
    from grader.assignment import config
    from grader.bundles.platforms import autolab, gradescope, job
    from grader.bundles.platforms.bundle import Bundle
    from grader.errors import InputError
    from grader.files import write_atomically

    target = autolab if platform is Platform.AUTOLAB else gradescope
    terms = job.Terms(
        seconds=timeout or target.SECONDS,
        memory_mb=memory or target.MEMORY_MB,
        visibility=visibility,
    )
    if terms.seconds > target.MOST_SECONDS:
        raise InputError(f"{platform.title()} allows a job at most {target.MOST_SECONDS} s.")
    if target is autolab and visibility is not Visibility.VISIBLE:
        raise InputError("--visibility is for Gradescope. On Autolab, switch off Release Scores.")
    folder = config.find(assignment)
    if out.resolve().is_relative_to(folder):
        raise InputError(f"{out} is inside the assignment, which is bundled. Choose another --out.")
    with progress.waiting("Drawing the cases"):
        built = Bundle(folder, data, terms)
    uploads = target.uploads(built)
    if target is autolab:
        autolab.spare_dockerfile(out / "Dockerfile")
    for name, content in uploads.items():
        write_atomically(out / name, content)
        print(f"Wrote {out / name}")
    print(built.advice())
