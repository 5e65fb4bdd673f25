"""The commands for an assignment's author: `new`, `verify`, `draft`, `handout` and `bundle`."""

import shlex
import sys
from pathlib import Path
from typing import get_args

from click import IntRange, argument, command, option

from grader.cli import parameters
from grader.cli.parameters import FOLDER, PATH, one_of
from grader.errors import InputError
from grader.files import publish, write_atomically
from grader.reports.platforms import Visibility
from grader.text import listed, printable

_THEIRS = "Default: the platform's own."


@command
@argument("folder", type=PATH, help="A new or empty folder.")
def new(folder: Path) -> None:
    """Start a course: a small assignment that works, and two invented submissions.

    Example: grader new my-course
    """
    template = Path(__file__).parents[1] / "template"
    if folder.absolute().parent.name == "reference":
        raise InputError(
            f"`new` starts a whole course. For one more assignment, copy another to {folder}."
        )
    for taken in (folder / entry.name for entry in sorted(template.iterdir())):
        if taken.exists() or taken.is_symlink():
            raise InputError(f"{taken} already exists, so nothing was written. Name a new folder.")
    try:
        for file in template.rglob("*"):
            if file.is_file() and "__pycache__" not in file.parts:
                publish(folder / file.relative_to(template), file.read_bytes())
    except OSError as error:
        raise InputError(f"{folder} cannot be written: {error.strerror}.") from None
    steps = [f"cd {shlex.quote(str(folder))}", "grader grade hw1", "grader verify hw1"]
    print(printable("\n  ".join([f"Wrote a course in {folder}. Try it:", *steps])))


@command
@parameters.assignment
@parameters.data
@parameters.jobs
@parameters.unconfined
def verify(assignment: str, data: Path | None, jobs: int | None, unconfined: bool) -> None:
    """Test the checks on right solutions, junk, known mistakes and mutants. Exits 1 on a fault.

    Example: grader verify hw1
    """
    from grader.assignment import config
    from grader.batch.grading_process import Setup
    from grader.freezing import store
    from grader.gradebook import rubric
    from grader.verify import findings, run

    folder = config.find(assignment)
    rubric.read(folder, config.read(folder).written_points)
    cases, private = store.graded(folder, data), [folder, store.folder()]
    setup = Setup(folder, cases, private, not unconfined, is_for_author=True)
    sections = run.verify(setup, jobs)
    print(findings.report(folder.name, sections))
    if any(section.faults for section in sections):
        sys.exit(1)


@command
@parameters.assignment
@argument("group", required=False, help="From the class report. Default: list them.")
@option("--results", type=PATH, help="Default: results/NAME.")
def draft(assignment: str, group: str | None, results: Path | None) -> None:
    """Print a draft @mistake, from students who go wrong in the same unnamed way.

    Example: grader draft hw2 3fa1c09b > draft.py
    """
    from grader import drafts
    from grader.assignment import config
    from grader.reports import insights
    from grader.results import load

    folder = config.find(assignment)
    graded = load(results or Path("results", folder.name))
    if graded.assignment != folder.name:
        raise InputError(f"those are the results of {graded.assignment}, not of {folder.name}.")
    groups = {each.name: each for each in insights.unnamed_groups(graded)}
    if group is None:
        print(printable(drafts.listing(groups.values())))
    elif (name := group.lower()) in groups:
        print(printable(drafts.draft(folder, graded, groups[name])), end="")
    else:
        raise InputError(f"no group is called {group}. Leave the name out for a list of them.")


@command
@parameters.assignment
@option("--out", type=PATH, required=True, metavar="DIR", help="Where to write NAME.tar.")
@option("--data", type=PATH, help="The data file to hand out.")
@option("--text", is_flag=True, help="Write only the README, statement and stubs, to DIR/NAME/.")
def handout(assignment: str, out: Path, data: Path | None, text: bool) -> None:
    """Build what students download: the statement, stubs, data and a self-check.

    Example: grader handout hw2 --out dist --data HW2Data.mat
    """
    from grader.assignment import config
    from grader.bundles.handout import Handout
    from grader.selfcheck.advice import unjudged
    from grader.selfcheck.unpacked import lacking

    built = Handout(config.find(assignment), data)
    path = built.save_text(out) if text else built.save_tar(out)
    suite = built.suite
    print(f"Wrote {path}" + (f", with {suite.data}." if suite.data and not text else "."))
    if suite.python_only and not suite.config.languages:
        print(f"It is for Python only: {suite.python_only}.")
    elif (
        "octave" in suite.course.languages
        and not suite.course.starter
        and (absent := [f"provided/{name}.m" for name in lacking(suite, "octave")])
    ):
        print(f"It is for Python only. To offer Octave too, write {listed(absent)}.")
    if text:
        return
    if left_out := built.left_out():
        print(
            f"Left out of the self-check, which would give away graded answers: {listed(left_out)}."
            " A public check needs inputs that vary: take them from @given, or from np.random with"
            " no seed of your own. A public check of a variable needs weight=0."
        )
    if names := [name for question in suite.config.questions for name in unjudged(suite, question)]:
        print(f"No public check judges the values of {listed(names)}. The self-check says so.")


@command
@argument("platform", type=one_of("autolab", "gradescope"), help="Where it will run.")
@parameters.assignment
@option("--out", type=FOLDER, required=True, metavar="DIR", help="Where to write.")
@parameters.data
@option("--timeout", type=IntRange(10), metavar="SECONDS", help=f"A job's time. {_THEIRS}")
@option("--memory", type=IntRange(576), metavar="MB", help=f"A job's memory. {_THEIRS}")
@option(
    "--visibility",
    type=one_of(*get_args(Visibility)),
    default="visible",
    help="When Gradescope shows feedback.",
)
def bundle(
    platform: str,
    assignment: str,
    out: Path,
    data: Path | None,
    timeout: int | None,
    memory: int | None,
    visibility: Visibility,
) -> None:
    """Build the upload that grades on Autolab or Gradescope. It holds the answers.

    Example: grader bundle gradescope hw2 --out dist/gradescope --data HW2Data.mat
    """
    from grader.assignment import config
    from grader.bundles import job, platforms

    target = platforms.PLATFORMS[platform]
    terms = job.Terms(timeout or target.seconds, memory or target.memory_mb, visibility)
    if terms.seconds > target.most_seconds:
        raise InputError(f"{platform.title()} allows a job at most {target.most_seconds} s.")
    if platform == "autolab" and visibility != "visible":
        raise InputError("--visibility is for Gradescope. On Autolab, switch off Release Scores.")
    folder = config.find(assignment)
    if out.resolve().is_relative_to(folder):
        raise InputError(f"{out} is inside the assignment, which is bundled. Choose another --out.")
    built = platforms.Bundle(folder, data, terms)
    uploads = target.uploads(built)
    if "Dockerfile" in uploads:
        platforms.spare_dockerfile(out / "Dockerfile")
    for name, content in uploads.items():
        write_atomically(out / name, content)
        print(f"Wrote {out / name}")
    print(built.advice())
