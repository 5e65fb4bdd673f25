"""The commands that score: `grade` for staff, and `check` for a student."""

import sys
from pathlib import Path

from click import argument, command, option

from grader.cli import ci, parameters
from grader.cli.parameters import FILE, PATH, one_of, percent
from grader.errors import GraderError, InputError
from grader.reports.text import prose
from grader.results import Status
from grader.startup import loading
from grader.text import one_line

_LAYOUTS = one_of(
    "autolab", "blackboard", "brightspace", "canvas", "gradescope", "moodle", "folder"
)
_FAIL_UNDER = "Exit with 1 if anyone is below this, or not graded. Bonus points are left out."


@command
@parameters.assignment
@argument("submissions", type=PATH, required=False, help="Default: submissions/NAME.")
@option("--out", type=PATH, help="Default: results/NAME, or NAME-one.")
@parameters.data
@parameters.jobs
@option("--one", is_flag=True, help="SUBMISSIONS is one student's.")
@option("--from", "layout", type=_LAYOUTS, help="Default: guessed from the files' names.")
@parameters.unconfined
@option("--replace", is_flag=True, help="Overwrite other results.")
@option("--scheduler", metavar="ADDRESS", help="A Dask cluster.")
@option("--fail-under", type=percent, metavar="PERCENT", help=_FAIL_UNDER)
@option("--junit", type=FILE, help="Write JUnit XML.")
@option("--summary", type=FILE, help="Write Markdown.")
def grade(
    assignment: str,
    submissions: Path | None,
    out: Path | None,
    data: Path | None,
    jobs: int | None,
    one: bool,
    layout: str | None,
    unconfined: bool,
    replace: bool,
    scheduler: str | None,
    fail_under: float | None,
    junit: Path | None,
    summary: Path | None,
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


@command
@argument("path", type=PATH, required=False, help="The handout, your folder, a file or a question.")
@option("--question", "-q", multiple=True, metavar="ID", help="Only this id, or this function.")
@option("--fail-under", type=percent, metavar="PERCENT", help="Exit with 1 below this.")
@option("--pack", is_flag=True, help="Write the archive to hand in.")
def check(
    path: Path | None, question: tuple[str, ...], fail_under: float | None, pack: bool
) -> None:
    """Get feedback on your own work, inside an unpacked handout. It is advice, not a grade.

    Example: grader check --question 3.3
    """
    with loading():
        from grader.selfcheck import advice, unpacked

    names = list(question)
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
        sys.exit(1)
