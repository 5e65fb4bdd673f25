"""Whatever dies, the class is graded or can be carried on, and nothing is left behind."""

import os
import signal
import subprocess
from functools import partial

import psutil
import pytest
from batch.namespaces import namespace
from batch.tiny import DIE, DIE_ONCE, LOOP, LOSE_SANDBOX, STUBBORN, WAIT, code, eventually, is_gone
from classroom import LINUX, needs_confinement

from grader.batch import run
from grader.errors import InputError

pytestmark = pytest.mark.slow


def test_a_grading_process_that_dies_is_replaced(course):
    course.hand_in(s1=code(DIE_ONCE), s2=code(DIE), s3=code())
    graded = course.grade()
    assert course.scores() == {"s1": 4, "s2": None, "s3": 4}
    assert "was killed" in graded["s2"].problem
    assert graded["s2"].questions[0].status == "grader-error"
    assert course.count("graded") == 2 + 2 + 1


@needs_confinement
def test_a_sandbox_that_dies_is_replaced(course):
    course.hand_in(s1=code(LOSE_SANDBOX), s2=code())
    course.grade()
    assert course.scores() == {"s1": 4, "s2": 4}
    assert course.count("started") == 2


def test_a_check_that_never_ends_is_not_a_zero(course, monkeypatch):
    monkeypatch.setattr(run, "Setup", partial(run.Setup, check_seconds=0.4))
    course.hand_in(s1=code(LOOP), s2=code(STUBBORN), s3=code())
    graded = course.grade()
    assert course.scores() == {"s1": None, "s2": None, "s3": 4}
    assert "test_double.py, line" in graded["s1"].problem
    assert "ran on and on" in graded["s2"].problem
    assert len(list(course.out.glob(".kept/results/*"))) == 1


@pytest.mark.skipif(not LINUX, reason="elsewhere a worker first ends its student")
@pytest.mark.parametrize(
    ("number", "flags"), [(signal.SIGINT, []), (signal.SIGKILL, ["--unconfined"])]
)
def test_an_interrupted_run_carries_on(course, number, flags):
    confined = not flags
    course.hand_in(s1=code())
    course.grade(confined=confined)
    course.hand_in(s2=code(), s3=code(WAIT), s4=code())
    with course.start("--jobs", "1", *flags) as command:
        eventually(lambda: course.told("waiting"))
        family = psutil.Process(command.pid).children(recursive=True)
        with pytest.raises(InputError, match="Another run is using"):
            course.grade()
        assert any(course.tmp.iterdir())
        os.killpg(command.pid, number)
        said = command.communicate()[1]
    if number == signal.SIGINT:
        assert said.strip() == "grader: stopped. Nothing is lost, and the same command carries on."
        assert command.returncode == 130
    eventually(lambda: all(map(is_gone, family)))
    assert not any(course.tmp.iterdir())
    assert course.scores() == {"s1": 4}

    (course.signs / "go").touch()
    course.count("graded")
    course.grade(confined=confined)
    assert course.scores() == dict.fromkeys(["s1", "s2", "s3", "s4"], 4)
    assert course.count("graded") == 2


def test_a_full_disk_loses_nothing(course):
    def inside(script):
        command = [*prefix, "sh", "-ec", f"cd {course.folder}; {script}"]
        return subprocess.run(command, check=True, capture_output=True).stdout

    def grade():
        with course.start("--jobs", "1", prefix=prefix) as command:
            return command.communicate()[1], command.returncode

    with namespace("--mount") as prefix:
        course.hand_in(s1=code())
        course.grade()
        inside("mv out saved; mkdir out; mount -t tmpfs -o size=1m none out; cp -a saved/. out")
        inside("cat /dev/zero > out/filler || true")
        course.hand_in(s2=code())
        said, status = grade()
        assert status == 3 and "No space left on device" in said
        inside("rm out/filler; diff -r out saved")

        # Code that fails for want of room to write in has not earned a zero.
        inside("mount -t tmpfs -o size=1m none tmp")
        course.hand_in(s2="def double(x):\n open('f', 'w').write('x' * 2**21)\n return 2 * x\n")
        said, status = grade()
        assert status == 3 and "set TMPDIR" in said
        inside("diff -r out saved; umount tmp")

        assert grade()[1] == 0
        assert b"4 / 4" in inside("cat out/feedback/s2.txt")
