"""Install the other graders from PyPI, into a virtual environment of their own."""

import argparse
import subprocess
import venv
from importlib.metadata import version
from pathlib import Path

from benchmarks import ROOT

RIVALS = ROOT / "build" / "rivals"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rivals", type=Path, default=RIVALS, help="default: build/rivals")
    folder = parser.parse_args().rivals
    venv.create(folder, with_pip=True, symlinks=True)
    same_as_ours = [f"{n}=={version(n)}" for n in ("numpy", "scipy", "pytest", "hypothesis")]
    listed = ["--requirement", str(Path(__file__).with_name("rivals.txt"))]
    subprocess.run([folder / "bin/pip", "install", "--quiet", *listed, *same_as_ours], check=True)


if __name__ == "__main__":
    main()
