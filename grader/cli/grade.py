"""`grader grade`."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli import ci
from grader.errors import GraderError
from grader.results import Status
from grader.text import one_line

Assignment = Annotated[str, typer.Argument(help="A name under reference/, or a folder.")]
Data = Annotated[Path | None, typer.Option(help="The data file to draw cases from.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="Default: every core.")]
Unconfined = Annotated[
    bool, typer.Option("--unconfined", help="No sandbox: for trusted code only.")
]


def grade(
    assignment: Assignment,
    submissions: Annotated[
        Path | None, typer.Argument(help="The class. Default: submissions/NAME.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Default: results/NAME, or with --one results/NAME-one.")
    ] = None,
    data: Data = None,
    jobs: Jobs = None,
    one: Annotated[bool, typer.Option("--one", help="SUBMISSIONS is one student's.")] = False,
    unconfined: Unconfined = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite the results of another class in --out.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    fail_under: ci.FailUnder = None,
    junit: ci.JUnit = None,
    summary: ci.Summary = None,
) -> None:
    """Grade a class, and write the results and each student's feedback.

    Only what has changed is graded again, so after an interruption the same command carries on.

    Example: grader grade hw2 downloads/hw2.zip --out results/hw2
    """
    from grader.assignment import config
    from grader.batch import run
    from grader.reports import terminal

    folder = config.find(assignment)
    out = out or Path("results", f"{folder.name}-one" if one else folder.name)
    options = run.Options(out, data, one, not unconfined, jobs, scheduler, replace)
    source = submissions or Path("submissions", folder.name)
    assessment = run.grade(folder, source, options, show=terminal.print_results)
    record = assessment.results
    if not one:
        terminal.print_standing(assessment)
    print(one_line(f"Results are in {out}. Open {out / 'index.html'} for the report."))
    ci.report(record, submissions if one else None, junit, summary)
    if any(q.status is Status.GRADER_ERROR for each in record.submissions for q in each.questions):
        raise GraderError("some submissions have no score because the grader failed on them.")
    ci.require_threshold(record, fail_under)
