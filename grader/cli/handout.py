"""`grader handout`."""

from pathlib import Path
from typing import Annotated

import typer


def handout(
    assignment: Annotated[str, typer.Argument(help="A name under reference/, or a folder.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write NAME.tar.")],
    data: Annotated[Path | None, typer.Option(help="The data file to hand out.")] = None,
    text: Annotated[
        bool,
        typer.Option("--text", help="Write only the README, statement and stubs, to DIR/NAME/."),
    ] = False,
) -> None:
    """Build what students download: the statement, stubs, data and a self-check.

    Example: grader handout hw2 --out dist --data HW2Data.mat
    """
    from grader import progress
    from grader.assignment import config
    from grader.bundles.handout import Handout, saving
    from grader.selfcheck.advice import unjudged
    from grader.selfcheck.unpacked import lacking
    from grader.text import listed

    folder = config.find(assignment)
    with progress.waiting("Drawing the cases"):
        built = Handout(folder, data)
    path = saving.as_text(built, out) if text else saving.as_tar(built, out)
    suite = built.suite
    print(f"Wrote {path}" + (f", with {suite.data}." if suite.data and not text else "."))
    if absent := [f"provided/{name}.m" for name in lacking(suite, "octave")]:
        print(f"It is for Python only. To offer Octave too, write {listed(absent)}.")
    names = [name for question in suite.config.questions for name in unjudged(suite, question)]
    if names and not text:
        print(f"No public check judges the values of {listed(names)}. The self-check says so.")
