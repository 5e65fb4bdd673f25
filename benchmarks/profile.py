"""Where the time goes: in starting, in drawing cases, or for each student. Prints Markdown."""

import argparse
import cProfile
import io
import os
import pstats
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import psutil

from benchmarks import HW2, ROOT
from benchmarks.classes import HANGING, KINDS, RIGHT, Kind
from benchmarks.measure import heading, machine, row
from grader import intake, startup
from grader.assignment.loaded import load_assignment
from grader.assignment.suite import GRADED_SEED
from grader.freezing import store
from grader.freezing.process import freeze
from grader.scoring.grader import Files, Grader, open_sandbox

_ROWS = 15


def main() -> None:
    startup.restart_repeatably()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["start", "drawing", "hang", *KINDS])
    parser.add_argument("--students", type=int, default=30)
    options = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        if options.what == "start":
            _imports(Path(scratch))
        elif options.what == "drawing":
            _functions(_draw, 1)
        elif options.what == "hang":
            _students(HW2, [{"hw2.py": HANGING}])
        else:
            kind = KINDS[options.what]
            _students(kind.assignment, _hand_ins(kind, options.students, Path(scratch)))


def _imports(out: Path) -> None:
    """Of the command and its grading process. The sandbox's server loads beside them."""
    store.graded(HW2)
    command = [sys.executable, "-X", "importtime", "-m", "grader", "grade", str(HW2), str(RIGHT)]
    started, microseconds = time.monotonic(), Counter[str]()
    done = subprocess.run([*command, "--one", "--out", out], capture_output=True, check=True)
    wall = 1000 * (time.monotonic() - started)
    for line in done.stderr.decode().splitlines():
        own, *_, module = line.removeprefix("import time:").split("|")
        if own.strip().isdigit():
            microseconds[module.strip().partition(".")[0]] += int(own)
    heading("`grader grade --one`", "ms")
    row("All of it", f"{wall:.0f}")
    row("Importing", f"{microseconds.total() / 1000:.0f}")
    for package, spent in microseconds.most_common(_ROWS):
        row(f"Importing {package}", f"{spent / 1000:.0f}")


def _draw() -> None:
    with redirect_stdout(io.StringIO()), np.errstate(all="ignore"):
        freeze(HW2, None, GRADED_SEED, None)


def _hand_ins(kind: Kind, size: int, folder: Path) -> list[Files]:
    kind.write(folder, size)
    return [intake.one(home).read() for home in sorted(folder.iterdir())]


def _students(folder: Path, hand_ins: list[Files]) -> None:
    """CPU is measured apart, since the profiler slows this process."""
    with startup.loading():
        assignment = load_assignment(folder, store.graded(folder))
        sandbox = open_sandbox(assignment, [folder])
    calls = assignment.suite.calls
    with Grader(assignment, sandbox) as grader:
        grader.grade(hand_ins[0])  # to load what is loaded once
        before = _cpu_by_process()
        for files in hand_ins:
            grader.grade(files)
        heading("Process", "CPU for each student (ms)")
        for name, seconds in (_cpu_by_process() - before).items():
            row(name, f"{1000 * seconds / len(hand_ins):.1f}")
        before = _cpu_by_process()
        for files in hand_ins:
            with grader.student(files) as student:
                student.ask(next(c for c in calls if student.has(c.function)))
        started = 1000 * sum((_cpu_by_process() - before).values()) / len(hand_ins)
        row("Of all that: reading, starting and loading, up to a first call", f"{started:.1f}")
        _functions(lambda: [*map(grader.grade, hand_ins)], len(hand_ins))


def _cpu_by_process() -> Counter[str]:
    servers = [child.cpu_times() for child in psutil.Process().children()]
    seconds = {
        "The grader: reading files, sending calls, judging": time.process_time(),
        "The sandbox's server: forking": sum(s.user + s.system for s in servers),
        "The student's: confining, loading, answering": sum(
            s.children_user + s.children_system for s in servers
        ),
    }
    return Counter(seconds)


def _functions(work: Callable[[], object], count: int) -> None:
    """Ours, with all that they call. So the rows overlap, and waiting for a student is in them."""
    with cProfile.Profile() as profile:
        work()
    found = pstats.Stats(profile).stats.items()  # type: ignore[attr-defined]
    ours = {
        f"{os.path.relpath(file, ROOT)}:{line} `{name}`": (seconds, calls)
        for (file, line, name), (_, calls, _, seconds, _) in found
        if file.startswith(str(ROOT / "grader")) and not name.startswith("<")
    }
    heading("Function, under the profiler", "Calls", "Wall (ms)")
    for name in sorted(ours, key=ours.__getitem__, reverse=True)[: 3 * _ROWS]:
        seconds, calls = ours[name]
        row(name, f"{calls / count:.0f}", f"{1000 * seconds / count:.1f}")


if __name__ == "__main__":
    main()
