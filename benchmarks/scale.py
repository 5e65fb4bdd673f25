"""How time and memory grow with the class, and what a regrade costs. Prints Markdown."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import install
from benchmarks.classes import KINDS
from benchmarks.compare import draw_cases
from benchmarks.measure import heading, machine, row
from benchmarks.tools import Ours
from grader.batch import pool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[400, 4000])
    parser.add_argument("--jobs", type=int, default=pool.cores())
    parser.add_argument("--mixed", action="store_true", help="40%% of the class is wrong")
    options = parser.parse_args()
    kind = KINDS["mixed" if options.mixed else "right"]

    print(f"{machine()}; --jobs {options.jobs}.")
    with tempfile.TemporaryDirectory() as scratch:
        draw_cases(Path(scratch))
        heading(kind.title, "Students", "Wall (s)", "CPU (s)", "Peak memory (MB)")
        for size in options.students:
            folder = Path(scratch, str(size))
            steps = {"First run": size, "Unchanged": size, "One late hand-in": size + 1}
            for title, students in steps.items():
                kind.write(folder / "class", students)
                cost = Ours(folder, install.RIVALS, options.jobs).grade()
                row(title, students, f"{cost.wall:.1f}", f"{cost.cpu:.1f}", f"{cost.peak_mb:.0f}")


if __name__ == "__main__":
    main()
