"""What a student waits for: the install, the self-check and hw2's experiments. It needs PyPI."""

import argparse
import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from benchmarks import HW2, ROOT
from benchmarks.measure import Command, heading, machine, measure, row
from grader.bundles.handout import Handout

CHECK = [".venv/bin/grader", "check", "--fail-under", "100"]
EXPERIMENTS = [".venv/bin/python", "experiments.py"]
_OCTAVE_LOOPS = """function yHat = NB_Classify(D, p, X)
  scores = repmat(log([p, 1 - p]), rows(X), 1);
  for i = 1:rows(X)
    for w = 1:columns(X)
      for y = 1:2
        scores(i, y) += log(merge(X(i, w) == 1, D(y, w), 1 - D(y, w)));
      end
    end
  end
  [~, yHat] = max(scores, [], 2);
end
"""


def unpacked(assignment: Path, home: Path) -> Path:
    handout = Handout(assignment)
    with tarfile.open(handout.save_tar(home)) as archive:
        archive.extractall(home, filter="data")
    return home / handout.top


def answer(top: Path, source: Path) -> None:
    """Put one Python file, or a folder of Octave files, in place of the stubs."""
    folder = top / top.name.removesuffix("-handout")
    shutil.rmtree(folder)
    if source.is_dir():
        shutil.copytree(source, folder)
    else:
        folder.mkdir()
        shutil.copy(source, folder / f"{folder.name}.py")


def installed(home: Path) -> tuple[float, int]:
    """The MB on disk and the number of packages, in every environment under `home`."""
    sites = list(home.glob("*/*/lib/*/site-packages"))
    size = sum(path.lstat().st_blocks * 512 for site in sites for path in site.rglob("*"))
    return size / 2**20, sum(len(list(site.glob("*.dist-info"))) for site in sites)


def install(title: str, top: Path, *options: str) -> None:
    home = top.parent
    before = installed(home)
    # pip keeps its real settings and cache, so that this times the install and not the network.
    places = {"XDG_CONFIG_HOME": ".config", "XDG_CACHE_HOME": ".cache"}
    kept = {name: os.environ.get(name, str(Path.home() / usual)) for name, usual in places.items()}
    cost = measure([sys.executable, "install.py", *options], top, kept | {"HOME": str(home)})
    size, count = (now - was for now, was in zip(installed(home), before, strict=True))
    row(title, f"{size:.0f}", count, f"{cost.wall:.1f}", f"{cost.cpu:.1f}")


def wait(title: str, command: Command, top: Path, runs: int) -> None:
    cost = min((measure(command, top) for _ in range(runs)), key=lambda cost: cost.wall)
    row(title, f"{cost.wall:.1f}", f"{cost.cpu:.1f}", f"{cost.peak_mb:.0f}")


def experiments(corpus: str, top: Path, answers: dict[str, tuple[Path, int]]) -> None:
    for name, (source, runs) in answers.items():
        answer(top, source)
        wait(f"Experiments on {corpus} data, {name}", EXPERIMENTS, top, runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the course's HW2Data.mat, to time that too")
    parser.add_argument("--loops", action="store_true", help="time plain loops, which are slow")
    parser.add_argument("--runs", type=int, default=3, help="the fastest is shown (default: 3)")
    options = parser.parse_args()
    answers = {"vectorised": (HW2 / "solution.py", options.runs)}
    if shutil.which("octave-cli"):
        answers["Octave"] = HW2 / "alternatives" / "octave", options.runs
    if options.loops:
        answers["plain loops"] = HW2 / "alternatives" / "scalar_loops.py", 1
    print(machine())
    with tempfile.TemporaryDirectory() as home:
        hw2, hw1 = unpacked(HW2, Path(home)), unpacked(ROOT / "reference" / "hw1", Path(home))
        heading("Install", "MB added", "Packages added", "Wall, s", "CPU, s")
        install("The first homework, hw2", hw2)
        install("A second homework, hw1", hw1)
        install("`--experiments`, once for both", hw2, "--experiments")

        heading("hw2", "Wall, s", "CPU, s", "Peak MB")
        for name, (source, runs) in answers.items():
            answer(hw2, source)
            wait(f"`grader check`, {name}", CHECK, hw2, runs)
        experiments("synthetic", hw2, answers)
        if options.loops and "Octave" in answers:  # too slow to try on the course's data
            answer(hw2, answers["Octave"][0])
            (hw2 / "hw2" / "NB_Classify.m").write_text(_OCTAVE_LOOPS)
            wait(
                "Experiments on synthetic data, Octave that classifies by loops",
                EXPERIMENTS,
                hw2,
                1,
            )
        if options.data:
            shutil.copyfile(options.data, hw2 / "HW2Data.mat")
            experiments("the course's", hw2, answers)


if __name__ == "__main__":
    main()
