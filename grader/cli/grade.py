"""The commands that score: `grade` for staff, and `check` for a student."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from grader.cli import ci
from grader.errors import GraderError, InputError
from grader.reports.text import prose
from grader.results import Status
from grader.startup import loading
from grader.text import one_line

Assignment = Annotated[str, Argument(help="A name under reference/, or a folder.")]
Data = Annotated[Path | None, Option(help="The data file to draw cases from.")]
Jobs = Annotated[int | None, Option(min=1, help="Default: every core.")]
Unconfined = Annotated[bool, Option("--unconfined", help="No sandbox: for trusted code only.")]
Layout = Literal["autolab", "blackboard", "brightspace", "canvas", "gradescope", "moodle", "folder"]


def grade(
    assignment: Assignment,
    submissions: Annotated[Path | None, Argument(help="Default: submissions/NAME.")] = None,
    out: Annotated[Path | None, Option(help="Default: results/NAME, or NAME-one.")] = None,
    data: Data = None,
    jobs: Jobs = None,
    one: Annotated[bool, Option("--one", help="SUBMISSIONS is one student's.")] = False,
    layout: Annotated[
        Layout | None,
        Option("--from", case_sensitive=False, help="Default: guessed from the files' names."),
    ] = None,
    unconfined: Unconfined = False,
    replace: Annotated[bool, Option("--replace", help="Overwrite other results.")] = False,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="A Dask cluster.")] = None,
    fail_under: ci.FailUnder = None,
    junit: ci.JUnit = None,
    summary: ci.Summary = None,
) -> None:
    """Grade a class, and write the results and each student's feedback.

    Only what has changed is graded again, so after an interruption the same command carries on.

    Example: grader grade hw2 downloads/hw2.zip --out results/hw2
    """
    with loading():
        from grader.assignment import config
        from grader.batch import run
        from grader.reports import terminal

    if one and layout:
        raise InputError("--from says how a class is laid out, so it does not go with --one.")
    folder = config.find(assignment)
    out = out or Path("results", f"{folder.name}-one" if one else folder.name)
    options = run.Options(out, data, one, not unconfined, jobs, scheduler, replace, layout)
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


def check(
    path: Annotated[
        Path | None, Argument(help="The handout, your folder, a file or a question.")
    ] = None,
    question: Annotated[
        list[str] | None, Option("--question", "-q", help="Only this id, or this function.")
    ] = None,
    fail_under: Annotated[
        float | None, Option(min=0, max=100, metavar="PERCENT", help="Exit with 1 below this.")
    ] = None,
    pack: Annotated[bool, Option("--pack", help="Write the archive to hand in.")] = False,
) -> None:
    """Get feedback on your own work, inside an unpacked handout. It is advice, not a grade.

    Example: grader check --question 3.3
    """
    with loading():
        from grader.selfcheck import advice, unpacked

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
    sections = [found.report().rstrip(), packed]
    sections += [prose(one_line(f"Warning: {warning}")) for warning in warnings]
    print("\n\n".join(filter(None, sections)))
    if found.submission.problem:
        raise GraderError(found.submission.problem)
    if fail_under is not None and not found.reaches(fail_under):
        raise Exit(1)
