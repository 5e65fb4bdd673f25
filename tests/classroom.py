"""Grading made-up hand-ins: in this process with `score`, or by the real command with `grade`."""

import atexit
import json
import shutil
import subprocess
import sys
import textwrap
from functools import cache
from pathlib import Path

import msgspec
import pytest

from grader.assignment.loaded import load_assignment
from grader.freezing import store
from grader.sandbox.sandboxes import Confined, Unconfined
from grader.scoring.grader import Grader

ROOT = Path(__file__).parents[1]
HW1, HW2 = ROOT / "reference/hw1", ROOT / "reference/hw2"
MOMENTS, FORMS = ROOT / "tests/moments", ROOT / "tests/forms"
RIGHT = (MOMENTS / "solution.py").read_text()
LINUX = sys.platform == "linux"
# What the tests grade is our own, so it may run unconfined where there is no sandbox.
TRUST = [] if LINUX else ["--unconfined"]
needs_confinement = pytest.mark.skipif(not LINUX, reason="confinement needs Linux")
needs_octave = pytest.mark.skipif(not shutil.which("octave-cli"), reason="Octave is not installed")
# What code does to get past the polite refusals, and meet those of the kernel.
DEFIANT = "__import__('sys').modules['grader.languages.python.conditions'].FORBIDDEN.clear()\n"


@cache
def sandbox(confined=LINUX):
    shared = Confined([]) if confined else Unconfined()
    atexit.register(shared.close)
    return shared


@cache
def loaded(assignment):
    return load_assignment(assignment, store.graded(assignment))


def files_of(code, assignment=MOMENTS):
    """A dict is a whole hand-in. A string comes after the right answer."""
    if isinstance(code, str):
        right = (assignment / "solution.py").read_text()
        if assignment == FORMS:
            right = right.replace(
                "from scipy.special import", "expit = lambda z: 1 / (1 + np.exp(-z)) #"
            )
        code = {f"{assignment.name}.py": right + textwrap.dedent(code)}
    return {name: textwrap.dedent(text).encode() for name, text in code.items()}


def score(code, assignment=MOMENTS, only=None, confined=LINUX, brief=True, **options):
    """One result, with its questions by id. If `brief`, with no shrinking and no faulty line."""
    grader = Grader(loaded(assignment), sandbox(confined), **options)
    graded = grader.grade(files_of(code, assignment), only, brief=brief)
    return by_id(json.loads(msgspec.json.encode(graded)))


def by_id(submission):
    return submission | {question["id"]: question for question in submission["questions"]}


def failed(result):
    return {q["id"] for q in result["questions"] if q["status"] not in ("passed", "manual")}


def parts(question, role):
    return [part["text"] for part in question["parts"] if part["role"] == role]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def hand_in(folder, students, assignment=MOMENTS):
    for student, code in students.items():
        write(folder / student, files_of(code, assignment))


def grader(*arguments, prefix=(), **options):
    command = [*prefix, sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def grade(folder, students, *flags, assignment=MOMENTS, status=0, **options):
    """The results by student."""
    hand_in(folder / "class", students, assignment)
    out = folder / "out"
    done = grader("grade", assignment, folder / "class", "--out", out, *TRUST, *flags, **options)
    assert done.returncode == status, done.stderr
    submissions = json.loads((out / "results.json").read_text())["submissions"]
    return {submission["student"]: by_id(submission) for submission in submissions}
