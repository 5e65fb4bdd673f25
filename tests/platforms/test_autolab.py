"""The Autolab bundle, run by `make` as Tango runs it, and read as Autolab reads it."""

import json
import os
import re
import shutil
import tarfile
from importlib.metadata import version
from types import SimpleNamespace

import pytest
import yaml
from classroom import MOMENTS, files_of, grader, loaded, sandbox
from imitation import HOME, WITHOUT_LANDLOCK, guards, needs_octave, scores, tango

from grader.files import tar_of
from grader.reports.platforms import autolab_line, autolab_log
from grader.scoring import student
from grader.scoring.grader import Grader

FULL = {"1": 4, "2": 3, "3": 2, "4": 1}
BLANK = {}
# A job of 60 s then begins its last call after 12 s, and is killed only after 54 s.
SLOW = (
    ("call_seconds = 1", "call_seconds = 16.5"),
    ("function_seconds = 3", "function_seconds = 999"),
)
# A bonus question, with a colon in a problem's name.
ODD = (
    ('id = "5"\n', 'id = "Q5: essay"\nbonus = true\n'),
    ("points = 2", "points = 2\nbonus = true"),
)


def settings(bundle):
    with tarfile.open(bundle / "moments-autolab.tar", "r:") as archive:
        return yaml.safe_load(archive.extractfile("moments/moments.yml"))


@pytest.mark.slow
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
    assert table["Summary"]["Automatic"] == "5 / 10"
    row = table["Questions"]["Question 1    mean: 0 / 4"]
    assert not row["passed"] and "one more than the count" in row["hint"]
    assert "31337" not in log


@pytest.mark.slow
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


@pytest.mark.slow
def test_octave(tmp_path, bundled):
    needs_octave()
    handin = tar_of({"moments/largest.m": b"function m = largest(x)\n  m = max(x)\nend\n"})
    assert scores(tango(tmp_path, bundled("autolab"), handin)) == {"1": 0, "2": 0, "3": 0, "4": 1}


@pytest.mark.slow
def test_a_refused_hand_in_is_left_blank(tmp_path, bundled):
    log = tango(tmp_path, bundled("autolab"), b"\x1f\x8b\x08\x00cut short")
    assert scores(log) == BLANK
    assert "Not graded: moments.tar" in log


@pytest.mark.slow
def test_a_host_without_landlock_grades_nothing(tmp_path, bundled):
    log = tango(tmp_path, bundled("autolab"), "", before=WITHOUT_LANDLOCK)
    assert scores(log) == BLANK
    assert "no Landlock" in log


@pytest.mark.slow
def test_a_damaged_bundle_is_nobodys_zero(tmp_path, bundled):
    bundle = shutil.copytree(bundled("autolab"), tmp_path / "bundle")
    os.truncate(bundle / "autograde.tar", 5000)
    log = tango(tmp_path / "root", bundle, "")
    assert scores(log) == BLANK
    assert "the grader failed" in log


@pytest.mark.slow
def test_a_job_that_tango_kills_ends_on_our_line(tmp_path, bundled):
    once_started = '"$@" & until [ -e .errors ]; do sleep 0.05; done; kill -9 $!'
    log = tango(tmp_path, bundled("autolab"), "", before=["sh", "-c", once_started, "sh"])
    assert scores(log) == BLANK


def test_when_time_runs_out_finished_questions_keep_their_points(monkeypatch):
    # The clock passes the deadline once `summary` is called, so that nothing here is timed.
    now, attempt = [0], student.Student._attempt

    def attempt_that_takes_long(self, calls, answer):
        now[0] += 100 * (calls[0].function == "summary")
        return attempt(self, calls, answer)

    monkeypatch.setattr(student.Student, "_attempt", attempt_that_takes_long)
    monkeypatch.setattr(student, "time", SimpleNamespace(monotonic=lambda: now[0]))
    text = autolab_log(Grader(loaded(MOMENTS), sandbox(), deadline=50).grade(files_of("")))
    assert scores(text) == {"1": 4, "2": 3}
    assert "3 and 4: The job's time ran out." in text


@pytest.mark.slow
def test_a_slow_hand_in_is_stopped_by_our_own_deadline(tmp_path, bundled):
    """With no deadline it would run until it was killed, and no question would have a score."""
    code = "import time\ndef largest(x):\n    time.sleep(7)\n    return max(x)\n"
    log = tango(tmp_path, bundled("autolab", "--timeout", "60", changes=SLOW), code)
    assert "The job's time ran out." in log
    assert scores(log).items() >= {"1": 4}.items() and "4" not in scores(log)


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
        ("feedback", 0, True),
        ("Q5: essay written", 0, True),
    ]
    assert settings(bundle)["autograder"]["autograde_timeout"] == 180


def test_names_survive_the_colon_trap():
    awkward = {"Q1: loops": 1.5, "0:42": 0, 'é "a":b': 2}
    assert scores(autolab_line(awkward)) == awkward


def test_the_image_has_this_numpy_and_no_answers(bundled):
    dockerfile = (bundled("autolab") / "Dockerfile").read_text()
    assert f"'numpy=={version('numpy')}'" in dockerfile and "'pyseccomp" in dockerfile
    assert not re.search(r"&& (sudo|make) ", dockerfile)  # Tango's Makefile calls sudo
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
