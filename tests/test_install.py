"""The engine as users install it: built, and run from outside the checkout."""

import json
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from classroom import MOMENTS, TRUST, hand_in

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_engine_alone(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        assert {name.split("/")[0].split("-")[0] for name in names} == {"grader", "mlgrader"}
        assert not any(b"1.001" in archive.read(name) for name in names)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_grades_a_class(source, wheel, tmp_path):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    # A new environment that borrows this one's libraries, but not its editable install.
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    site = next((tmp_path / "venv").glob("lib/*/site-packages"))
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    python = tmp_path / "venv/bin/python"
    wanted = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    run(python, *PIP[1:], "install", *OFFLINE, "--ignore-installed", wanted, cwd=tmp_path)
    assert str(site) in run(python, "-c", "import grader; print(grader.__file__)", cwd=tmp_path)

    hand_in(tmp_path / "class", {"right": "", "wrong": "def largest(x): return min(x)"})
    command = [python.with_name("grader"), "grade", MOMENTS, "class", "--jobs", "1", *TRUST]
    run(*command, cwd=tmp_path)
    results = json.loads((tmp_path / "results/moments/results.json").read_text())
    assert [submission["score"] for submission in results["submissions"]] == [10, 9]
