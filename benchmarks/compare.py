"""What each student of a class costs, here and in other graders. Prints Markdown."""

import argparse
import os
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks import HW2, ROOT, install, tools
from benchmarks.classes import KINDS, Kind
from benchmarks.measure import Cost, heading, machine, measure, row
from benchmarks.tools import BareChecks, Ours, Tool
from grader.assignment import suite
from grader.freezing import store

SMALL = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=105, help="for mlgrader and bare checks")
    parser.add_argument("--rival-students", type=int, default=25, help="0 leaves the rivals out")
    parser.add_argument("--rivals", type=Path, default=install.RIVALS, help="their environments")
    parser.add_argument("--jobs", type=int, default=1, help="for each tool that can use several")
    parser.add_argument("--every-style", action="store_true", help="also answers that use loops")
    parser.add_argument("--only", choices=KINDS, nargs="+", default=[*KINDS])
    options = parser.parse_args()
    if options.students <= SMALL or 0 < options.rival_students <= SMALL:
        parser.error(f"a class needs more than {SMALL} students")
    if options.rival_students and not (options.rivals / "nbgrader/bin/nbgrader").exists():
        parser.error("install the other graders first: python -m benchmarks.install")

    rivals = tools.RIVALS if options.rival_students else []
    # Bare checks do not bring answers into the reference's form, which other styles need.
    bare = [] if options.every_style else [BareChecks]
    others: dict[str, list[type[Tool]]] = {"right": [*bare, *rivals], "mixed": [*rivals]}

    print(f"{machine()}; --jobs {options.jobs}.")
    with tempfile.TemporaryDirectory() as scratch:
        draw_cases(Path(scratch))
        for name in options.only:
            if (kind := replace(KINDS[name], every_style=options.every_style)).can_run:
                _table(kind, [Ours, *others.get(name, [])], options, Path(scratch))
            else:
                print(f"\nSkipped, for want of its software: {kind.title}.")


def draw_cases(scratch: Path) -> None:
    """Into a new store, which every later run then finds warm."""
    os.environ["MLGRADER_CACHE"] = str(scratch / "store")
    draw = f"from grader.freezing import store; store.graded(store.Path({str(HW2)!r}))"
    cost = measure([sys.executable, "-c", draw], ROOT)
    checks = suite.load(store.graded(HW2)).checks
    print(
        f"hw2 has {len(checks)} checks and {sum(len(check.cases) for check in checks):,} cases. "
        f"Drawing them, once for each version of it, took {cost.cpu:.1f} s of CPU."
    )


def _table(
    kind: Kind, graders: list[type[Tool]], options: argparse.Namespace, scratch: Path
) -> None:
    heading(
        *(kind.title, "Students", "CPU, each further (s)", "Against mlgrader"),
        *("Wall, each further (s)", "CPU, fixed (s)", "CPU, all in, each (s)", "Peak memory (MB)"),
        "Wrong ones caught",
    )
    ours = None
    for tool in graders:
        _run(tool, kind, 2, options, scratch)  # to warm its caches
        size = options.rival_students if tool in tools.RIVALS else options.students
        (small, _), (large, caught) = (_run(tool, kind, n, options, scratch) for n in (SMALL, size))
        cpu, wall = (
            (large.cpu - small.cpu) / (size - SMALL),
            (large.wall - small.wall) / (size - SMALL),
        )
        ours = ours or cpu
        row(
            *(tool.title, size, f"{cpu:.3f}", f"{cpu / ours:.2f}", f"{wall:.3f}"),
            *(f"{small.cpu - SMALL * cpu:.1f}", f"{large.cpu / size:.3f}", f"{large.peak_mb:.0f}"),
            caught,
        )


def _run(
    tool: type[Tool], kind: Kind, size: int, options: argparse.Namespace, scratch: Path
) -> tuple[Cost, str]:
    """A time counts only if the tool really graded: every right answer must get full marks."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    kind.write(folder / "class", size)
    grader = tool(folder, options.rivals.absolute(), options.jobs, kind.assignment)
    cost = grader.grade()
    wrong = [student for n, student in enumerate(grader.students) if not kind.is_right(n)]
    lost = {student for student in grader.students if not grader.full_marks(student)}
    if unfair := lost - {*wrong}:
        raise SystemExit(f"{tool.title} took points from {min(unfair)}, whose answers are right.")
    shutil.rmtree(folder)
    return cost, f"{len(lost)} of {len(wrong)}" if wrong else ""


if __name__ == "__main__":
    main()
