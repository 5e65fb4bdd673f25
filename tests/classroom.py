"""Grading made-up classes on the Moments assignment, through the real command."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

MOMENTS = Path(__file__).with_name("moments")
RIGHT = (MOMENTS / "solution.py").read_text()
LINUX = sys.platform == "linux"
# What the tests grade is our own, so it may run unconfined where there is no sandbox.
TRUST = [] if LINUX else ["--unconfined"]
needs_confinement = pytest.mark.skipif(not LINUX, reason="confinement needs Linux")


def hand_in(folder, changes):
    """Each student hands in the right answer, with their own code after it."""
    for student, code in changes.items():
        files = code if isinstance(code, dict) else {"moments.py": RIGHT + textwrap.dedent(code)}
        for name, text in files.items():
            path = folder / student / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(textwrap.dedent(text), "utf-8")


def grader(*arguments, prefix=(), **options):
    command = [*prefix, sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def grade(folder, changes, *flags, assignment=MOMENTS, status=0, **options):
    """The results by student, each with its questions by id."""
    hand_in(folder / "class", changes)
    out = folder / "out"
    done = grader("grade", assignment, folder / "class", "--out", out, *TRUST, *flags, **options)
    assert done.returncode == status, done.stderr
    submissions = json.loads((out / "results.json").read_text())["submissions"]
    return {s["student"]: s | {q["id"]: q for q in s["questions"]} for s in submissions}


def failed(result):
    return {q["id"] for q in result["questions"] if q["status"] not in ("passed", "manual")}
