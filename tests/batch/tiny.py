"""A one-question assignment whose check misbehaves on cue, and tells when it runs."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
from classroom import LINUX, TRUST

from grader import results
from grader.batch import run

CONFIG = """
packages = ["numpy"]

[[question]]
id = "1"
functions = ["double"]
points = 4
"""
SOLUTION = "def double(x):\n    return 2 * x\n"
CHECKS = '''
import os, signal, sys, time
from pathlib import Path

import psutil

from grader import check, expect

DIE, DIE_ONCE, LOOP, STUBBORN, WAIT, BREAK, LOSE_SANDBOX = range(101, 108)
SIGNS = Path(os.environ["SIGNS"])


def tell(what):
    if "grader.batch.grading_process" in sys.modules:
        with (SIGNS / what).open("a") as file:
            print(os.getpid(), os.environ["OPENBLAS_NUM_THREADS"], file=file)


def first_time(what):
    tell(what)
    return len((SIGNS / what).read_text().splitlines()) == 1


tell("started")


@check("1")
def test_double(student):
    """Twice"""
    tell("graded")
    got = student.double(2)
    if got == DIE or (got == DIE_ONCE and first_time("died")):
        os.kill(os.getpid(), signal.SIGKILL)
    if got == LOSE_SANDBOX and first_time("lost"):
        psutil.Process().children()[0].kill()
    if got == WAIT:
        tell("waiting")
        while not (SIGNS / "go").exists():
            time.sleep(0.02)
    if got == BREAK:
        raise KeyError
    while got == LOOP:
        pass
    if got == STUBBORN:
        sum(range(10**15))
    expect(student.double(3), 6)
'''
DIE, DIE_ONCE, LOOP, STUBBORN, WAIT, BREAK, LOSE_SANDBOX = range(101, 108)


def code(cue=4.0, *, right=True):
    """A float, since the check is not run again on the very answers of the reference."""
    return f"def double(x):\n    return {cue} if x == 2 else {2 if right else 3} * x\n"


class Course:
    def __init__(self, folder):
        self.folder = folder
        names = "tiny", "class", "out", "signs", "tmp"
        self.assignment, self.handins, self.out, self.signs, self.tmp = (folder / n for n in names)
        for made in (self.assignment, self.handins, self.signs, self.tmp):
            made.mkdir()
        (self.assignment / "assignment.toml").write_text(CONFIG)
        (self.assignment / "solution.py").write_text(SOLUTION)
        (self.assignment / "test_double.py").write_text(CHECKS)

    def hand_in(self, **students):
        for student, work in students.items():
            files = work if isinstance(work, dict) else {"tiny.py": f"{work}# by {student}\n"}
            for name, text in files.items():
                (path := self.handins / student / name).parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)

    def grade(self, submissions=None, **options):
        options = {"out": self.out, "jobs": 1, "confined": LINUX} | options
        source = submissions or self.handins
        record = run.grade(self.assignment, source, run.Options(**options), lambda _: None).results
        return {submission.student: submission for submission in record.submissions}

    def start(self, *flags, prefix=(), env=None):
        """The real command, in a process group of its own, as a shell would start it."""
        command = [sys.executable, "-m", "grader", "grade", self.assignment, self.handins]
        return subprocess.Popen(
            [*prefix, *command, "--out", self.out, *TRUST, *flags],
            env=os.environ | {"TMPDIR": str(self.tmp)} | (env or {}),
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            process_group=0,
            # A test run that was started in the background ignores Ctrl-C, and would pass that on.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def scores(self):
        return {each.student: each.score for each in results.load(self.out).submissions}

    def told(self, what):
        """A (process id, BLAS threads) for each time that the check told of `what`."""
        path = self.signs / what
        lines = path.read_text().splitlines() if path.exists() else []
        return [tuple(map(int, line.split())) for line in lines]

    def count(self, what):
        """Since the last count."""
        times = len(self.told(what))
        Path(self.signs, what).unlink(missing_ok=True)
        return times


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
