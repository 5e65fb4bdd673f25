"""Install the other graders from PyPI, each into a virtual environment of its own."""

import argparse
import subprocess
import venv
from importlib.metadata import version
from pathlib import Path

from benchmarks import ROOT

RIVALS = ROOT / "build" / "rivals"
# Apart, since one's dependencies can slow another: nbgrader's add seconds to each start of Otter.
ENVIRONMENTS = {
    "pytest": [f"pytest=={version('pytest')}", f"hypothesis=={version('hypothesis')}"],
    "gradescope": ["gradescope-utils==0.5.0"],
    "otter": ["otter-grader==7.0.0", "ipykernel==7.4.0"],
    "nbgrader": ["nbgrader==0.9.6", "ipykernel==7.4.0"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rivals", type=Path, default=RIVALS, help="default: build/rivals")
    rivals = parser.parse_args().rivals
    same_as_ours = [f"{name}=={version(name)}" for name in ("numpy", "scipy")]
    for name, packages in ENVIRONMENTS.items():
        print(f"Installing {' '.join(packages)}", flush=True)
        venv.create(rivals / name, with_pip=True, symlinks=True)
        pip = rivals / name / "bin" / "pip"
        subprocess.run([pip, "install", "--quiet", *packages, *same_as_ours], check=True)


if __name__ == "__main__":
    main()
