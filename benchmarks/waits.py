"""What one person waits for: a hand-in, a regrade after an edit, a hang. Prints Markdown."""

import argparse
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks import HW2, ROOT
from benchmarks.classes import HANGING, RIGHT
from benchmarks.compare import draw_cases
from benchmarks.measure import Command, Cost, heading, machine, measure, row
from grader.assignment import config
from grader.bundles import job, platforms
from grader.files import publish
from grader.startup import REPEATABLE

Run = Callable[[Path], Cost]  # in a new folder
IMPORTS = "import numpy, scipy.special, pytest, hypothesis"
_GRADE = [sys.executable, "-m", "grader", "grade"]
_EDITS = {
    "A check": ("hw2/test_2_likelihood.py", "-6.108643, rtol=1e-6", "-6.108643, rtol=2e-6"),
    "A check of 100 cases": (
        "hw2/test_3_naive_bayes.py",
        "reference.logProd(x), atol=1e-12",
        "reference.logProd(x), atol=2e-12",
    ),
    "A known mistake": ("hw2/mistakes/likelihood.py", "1 - theta).sum())", "2 - theta).sum())"),
    "The engine's CSS": ("grader/reports/html/templates/style.css", "body {", "body  {"),
}


def main() -> None:
    tables = {"one": _one_hand_in, "edit": _edits, "hang": _hang}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=tables, nargs="+", default=[*tables])
    parser.add_argument("--runs", type=int, default=5, help="the median is shown (default: 5)")
    options = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        draw_cases(Path(scratch))
        for name in options.only:
            tables[name](options.runs)


def _one_hand_in(runs: int) -> None:
    for_ci = "--junit", "junit.xml", "--summary", "summary.md"
    commands: dict[str, Run] = {
        f"`{IMPORTS}`": partial(measure, [sys.executable, "-c", IMPORTS]),
        "`grader grade --one`": partial(_grade, HW2, []),
        "The same for CI, with JUnit and a summary": partial(_grade, HW2, for_ci),
        "A bundle's job": partial(_job, platforms.Bundle(HW2, None, job.Terms(180)).files()),
    }
    _table("One right answer to hw2", _in_turns(commands, runs))


def _hang(runs: int) -> None:
    limit = config.read(HW2).limits.call_seconds
    commands: dict[str, Run] = {
        "A right answer": partial(_grade, HW2, []),
        "An endless loop in a function that two others call": _hung,
    }
    _table(f"With a limit of {limit:g} s", _in_turns(commands, runs))


def _edits(runs: int) -> None:
    rounds = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as scratch:
            rounds.append(_edited_in_turn(Path(scratch)))
    _table("Grading one hand-in after an edit to", rounds)


def _edited_in_turn(folder: Path) -> dict[str, Cost]:
    """On copies of hw2 and of the engine, which `python -m` finds in the current folder."""
    for source in (HW2, ROOT / "grader"):
        shutil.copytree(source, folder / source.name)
    grade = partial(_grade, folder / "hw2", [], folder, cache=folder / "cache")
    costs = {"Everything: no case is drawn yet": grade()}
    for title, (name, old, new) in _EDITS.items():
        if old not in (text := (folder / name).read_text("utf-8")):
            raise SystemExit(f"{name} no longer has {old!r}. Choose another edit.")
        (folder / name).write_text(text.replace(old, new, 1), "utf-8")
        costs[title] = grade()
    return costs


def _grade(assignment: Path, more: Sequence[str], folder: Path, cache: Path | None = None) -> Cost:
    """The run fails, and so is not timed, unless the answer gets full marks."""
    command: Command = [*_GRADE, assignment, RIGHT, "--one", "--fail-under", "100", *more]
    return measure(command, folder, {"MLGRADER_CACHE": str(cache)} if cache else {})


def _hung(folder: Path) -> Cost:
    (folder / "hw2.py").write_bytes(HANGING)
    return measure([*_GRADE, HW2, "hw2.py", "--one"], folder)


def _job(bundle: dict[str, bytes], folder: Path) -> Cost:
    for name, content in bundle.items():
        publish(folder / name, content)
    command = [sys.executable, "-m", job.__name__, "autolab", ".", shutil.copy(RIGHT, folder)]
    return measure(command, folder, REPEATABLE | {"PYTHONPATH": str(folder / "engine")})


def _in_turns(commands: dict[str, Run], runs: int) -> list[dict[str, Cost]]:
    """So that a change in the machine's speed falls on all alike. The first round only warms up."""

    def once(run: Run) -> Cost:
        with tempfile.TemporaryDirectory() as scratch:
            return run(Path(scratch))

    return [{title: once(run) for title, run in commands.items()} for _ in range(runs + 1)][1:]


def _table(title: str, rounds: list[dict[str, Cost]]) -> None:
    heading(title, "Wall (s)", "CPU (s)", "Wall, against the first")
    walls = {name: statistics.median(each[name].wall for each in rounds) for name in rounds[0]}
    for name, wall in walls.items():
        cpu = statistics.median(each[name].cpu for each in rounds)
        row(name, f"{wall:.2f}", f"{cpu:.2f}", f"{wall / next(iter(walls.values())):.2f}")


if __name__ == "__main__":
    main()
