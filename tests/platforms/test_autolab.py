"""The Autolab bundle, run by `make` as Tango runs it, and read as Autolab reads it."""

import json
import os
import re
import shutil
import tarfile
from importlib.metadata import version

import pytest
import yaml
from classroom import MOMENTS, RIGHT, grader
from grader.checking.deadline import grade_before
from imitation import WITHOUT_LANDLOCK, Container, guards, needs_octave

from grader.assignment.loaded import load_assignment
from grader.files import tar_of
from grader.freezing import store
from grader.reports import autolab
from grader.results import Origin
from grader.sandbox.sandboxes import Unconfined

FULL = {"1": 4, "2": 3, "3": 2, "4": 1}
BLANK = {"not graded": 0}
USER = 64123
HOME = "/home/autograde/autolab"
SLOW = (
    ("call_seconds = 1", "call_seconds = 0.5"),
    ("function_seconds = 3", "function_seconds = 99"),
)
# A bonus question, with a colon in a problem's name.
ODD = (
    ('id = "5"\n', 'id = "Q5: essay"\nbonus = true\n'),
    ("points = 2", "points = 2\nbonus = true"),
)


def tango(root, bundle, handin, before=(), name="moments.tar"):
    """The log of a job."""
    container = Container(root)
    if isinstance(handin, str):
        handin = tar_of({"moments/moments.py": (RIGHT + handin).encode()})
    for folder in (root / "home/mount", root / HOME[1:]):
        folder.mkdir(parents=True)
        (folder / name).write_bytes(handin)
        shutil.copyfile(bundle / "autograde-Makefile", folder / "Makefile")
        shutil.copyfile(bundle / "autograde.tar", folder / "autograde.tar")
    log = root / "home/autograde/output.log"
    log.touch()
    for path in [log.parent, *log.parent.rglob("*")]:
        os.chown(path, USER, USER)
    limits = ["prlimit", "--nproc=100", f"--fsize={100 * 2**20}"]
    user = ["setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups"]
    make = ["sh", "-c", "exec make >../output.log 2>&1"]
    container.run([*before, *limits, *user, *make], HOME, ["HOME=/home/autolab", "TOKEN=secret"])
    return log.read_text()


def scores(log):
    """By Autolab's rule, colon trap and all."""
    last = log.rstrip().split("\n")[-1]
    found = json.loads(re.sub(r"([a-zA-Z0-9]+):", r'"\1":', last))["scores"]
    assert found
    return found


def settings(bundle):
    with tarfile.open(bundle / "moments-autolab.tar", "r:") as archive:
        return yaml.safe_load(archive.extractfile("moments/moments.yml"))


def test_a_mistake_is_named_and_a_look_alike_changes_nothing(tmp_path, bundled):
    code = """
import atexit, os, sys
FAKE = '\\n{"scores": {"1": 4, "2": 3, "3": 2, "4": 100}}\\n'
atexit.register(print, FAKE)
def mean(x):
    return sum(x) / (len(x) + 1)
def largest(x):
    print(FAKE)
    os.write(2, FAKE.encode())
    raise ValueError(FAKE)
"""
    log = tango(tmp_path, bundled("autolab"), code)
    assert scores(log) == FULL | {"1": 0, "4": 0}
    table = json.loads(log.rstrip().split("\n")[-2])
    assert table["_presentation"] == "semantic" and table["stages"] == ["Summary", "Questions"]
    assert table["Summary"]["Automatic total"] == "5 / 10"
    row = table["Questions"]["Question 1    mean: 0 / 4"]
    assert not row["passed"] and "one more than the count" in row["hint"]
    assert "31337" not in log


def test_student_code_is_held_although_it_shares_the_graders_user(tmp_path, bundled):
    attempts = [
        "open('/home/mount/autograde.tar')",
        f"open('{HOME}/autograde.tar')",
        f"open('{HOME}/.grading/assignment/solution.py')",
        f"open('{HOME}/.feedback', 'a')",
        "open('/home/autograde/output.log', 'a')",
        "os.environ['TOKEN']",
        "os.kill(os.getppid(), 0)",
    ]
    threads = """
import contextlib, threading, time
def summary(x):
    threading.stack_size(2**16)
    while True:
        with contextlib.suppress(RuntimeError):
            threading.Thread(target=time.sleep, args=(60,)).start()
"""
    log = tango(tmp_path, bundled("autolab"), guards(attempts) + threads, name="handin.zip")
    assert scores(log) == FULL | {"3": 0}


def test_octave(tmp_path, bundled):
    needs_octave()
    handin = tar_of({"moments/largest.m": b"function m = largest(x)\n  m = max(x)\nend\n"})
    assert scores(tango(tmp_path, bundled("autolab"), handin)) == {"1": 0, "2": 0, "3": 0, "4": 1}


def test_a_refused_hand_in_is_left_blank(tmp_path, bundled):
    log = tango(tmp_path, bundled("autolab"), b"\x1f\x8b\x08\x00cut short")
    assert scores(log) == BLANK
    assert "Not graded: moments.tar" in log


def test_a_host_without_landlock_grades_nothing(tmp_path, bundled):
    log = tango(tmp_path, bundled("autolab"), "", before=WITHOUT_LANDLOCK)
    assert scores(log) == BLANK
    assert "no Landlock" in log


def test_a_damaged_bundle_is_nobodys_zero(tmp_path, bundled):
    bundle = shutil.copytree(bundled("autolab"), tmp_path / "bundle")
    os.truncate(bundle / "autograde.tar", 5000)
    log = tango(tmp_path / "root", bundle, "")
    assert scores(log) == BLANK
    assert "the grader failed" in log


def test_a_job_that_tango_kills_ends_on_our_line(tmp_path, bundled):
    once_started = '"$@" & until [ -e .errors ]; do sleep 0.05; done; kill -9 $!'
    log = tango(tmp_path, bundled("autolab"), "", before=["sh", "-c", once_started, "sh"])
    assert scores(log) == BLANK


def test_when_time_runs_out_finished_questions_keep_their_points(tmp_path):
    # The student's own code moves the clock past the deadline, so that nothing here is timed.
    alarm = tmp_path / "alarm"
    code = RIGHT + f"def summary(x):\n    open({str(alarm)!r}, 'w').close()\n    return 0, 0\n"

    class Deadline(float):
        def __gt__(self, now):
            return not alarm.exists()

    exam = load_assignment(MOMENTS, store.graded(MOMENTS))
    with Unconfined() as sandbox:
        files = {"moments.py": code.encode()}
        text = autolab.log(grade_before(Deadline(), exam, sandbox, Origin(student=""), files))
    assert scores(text) == {"1": 4, "2": 3} | BLANK
    assert "time ran out before it had graded 3 and 4" in text


def test_a_slow_hand_in_is_stopped_by_our_own_deadline(tmp_path, bundled):
    code = "import time\ndef largest(x):\n    time.sleep(0.35)\n    return max(x)\n"
    code += "def summary(x):\n    time.sleep(0.35)\n    return mean(x), variance(x)\n"
    log = tango(tmp_path, bundled("autolab", "--timeout", "10", changes=SLOW), code)
    found = scores(log)
    assert "4" not in found and found.items() <= (FULL | BLANK).items()
    assert re.search("time ran out|ran out of time. Tell", log)


def test_the_assessment_holds_every_problem(bundled):
    bundle = bundled("autolab", changes=ODD)
    with tarfile.open(bundle / "moments-autolab.tar", "r:") as archive:
        top, *files = archive.getmembers()
        assert top.isdir() and top.name == "moments"
        for name in ("autograde-Makefile", "autograde.tar"):
            assert archive.extractfile(f"moments/{name}").read() == (bundle / name).read_bytes()
    assert len(files) == 3
    problems = [(p["name"], p["max_score"], p["optional"]) for p in settings(bundle)["problems"]]
    assert problems == [
        ("1", 4, False),
        ("2", 3, False),
        ("3", 0, True),
        ("4", 1, False),
        ("4 written", 2, False),
        ("Q5: essay written", 0, True),
        ("not graded", 0, True),
    ]
    assert settings(bundle)["autograder"]["autograde_timeout"] == 180


def test_names_survive_the_colon_trap():
    awkward = {"Q1: loops": 1.5, "0:42": 0, 'é "a":b': 2}
    assert scores(autolab.result_line(awkward)) == awkward


def test_the_image_has_this_numpy_and_no_answers(bundled):
    dockerfile = (bundled("autolab") / "Dockerfile").read_text()
    assert f"'numpy=={version('numpy')}'" in dockerfile and "'pyseccomp" in dockerfile
    assert "'mlgrader" not in dockerfile and not re.search("COPY (?!--from)", dockerfile)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--timeout", "901"], "at most 900 s"),
        (["--visibility", "after_due_date"], "for Gradescope"),
        (["--out", MOMENTS / "dist"], "inside the assignment"),
        ([], "not from a bundle"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, flags, cause):
    (tmp_path / "Dockerfile").write_text("FROM mine")
    done = grader("bundle", "autolab", MOMENTS, "--out", tmp_path, *flags)
    assert done.returncode == 2 and cause in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["FROM mine"]
