"""Whatever stops a command, it ends in plain words."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from batch.namespaces import namespace
from batch.tiny import code
from classroom import HW2, LINUX, ROOT, TRUST, grader

from grader.assignment import config, data
from grader.cli import container
from grader.errors import InputError


def test_hand_ins_that_are_alike_were_not_graded_before(course, capsys):
    course.hand_in(s1={"tiny.py": code()}, s2={"tiny.py": code()})
    course.grade()
    assert (course.count("graded"), capsys.readouterr().err) == (1, "")
    course.grade()
    assert capsys.readouterr().err.startswith("2 of 2 submissions are as graded before")


def test_a_reader_that_leaves_stops_no_report(course):
    course.hand_in(s1=code(), s2=code())
    gone, output = os.pipe()
    os.close(gone)
    command = [sys.executable, "-m", "grader", "grade", course.assignment, course.handins]
    command += ["--out", course.out, "--jobs", "1", *TRUST]
    for student in ("s3", "s4"):  # the second run also writes to its standard error
        course.hand_in(**{student: code()})
        assert subprocess.run(command, stdout=output, stderr=output).returncode == 0
        assert student in (course.out / "index.html").read_text()
    os.close(output)


@pytest.mark.skipif(not LINUX, reason="needs /dev/full")
def test_output_to_a_full_disk():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([sys.executable, "-m", "grader", "--help"], stdout=full, stderr=-1)
    assert (done.returncode, done.stderr) == (3, b"grader: No space left on device\n")


def test_a_link_that_leads_nowhere_is_not_made_up_data(tmp_path):
    (tmp_path / "HW2Data.mat").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError, match="leads nowhere"):
        data.chosen(tmp_path, config.read(HW2), None)


@pytest.mark.slow
def test_a_cache_that_is_full_or_read_only(course):
    def grade(after):
        subprocess.run([*prefix, "sh", "-ec", f"cd {course.folder}; {after}"], check=True)
        with course.start(prefix=prefix, env={"MLGRADER_CACHE": str(cache)}) as command:
            return command.communicate()[1], command.returncode

    (cache := course.folder / "cache").mkdir()
    refusal = f"grader: the cases cannot be kept in {cache}: {{}}. Mend that, or set MLGRADER_CACHE"
    course.hand_in(s1=code())
    with namespace("--mount") as prefix:
        said, status = grade("mount -t tmpfs -o size=64k,ro none cache")
        assert status == 3 and said.startswith(refusal.format("Read-only file system"))
        said, status = grade("mount -o remount,rw cache; cat /dev/zero > cache/filler || true")
        assert status == 3 and said.startswith(refusal.format("No space left on device"))
        assert grade("rm cache/filler")[1] == 0
        assert grade("mount -o remount,ro cache")[1] == 0  # it has the cases by now


def test_docker_is_given_every_path(tmp_path, monkeypatch):
    (tmp_path / "course/class").mkdir(parents=True)
    (download := tmp_path / "Ada's hw2.zip").touch()
    monkeypatch.chdir(tmp_path / "course")
    arguments = ["grade", "hw2", f"../{download.name}", "--out", str(Path.cwd() / "class/new")]
    said = container.advice([*arguments, f"--junit={tmp_path}/a/b.xml"], ["numpy", "torch"])
    build, run = (shlex.split(line) for line in said.splitlines() if line.startswith("  docker"))
    assert build[-3:] == ["--build-arg", "PACKAGES=torch", str(ROOT)]
    assert run[:5] == ["docker", "run", "--rm", "--network", "none"]
    assert run[7:] == [
        *("--volume", f"{Path.cwd()}:/root/course"),
        *("--volume", f"{download}:/root/outside/1/{download.name}"),
        *("--volume", f"{tmp_path}:/root/outside/2/{tmp_path.name}"),
        *("mlgrader-cli", "grade", "hw2", f"/root/outside/1/{download.name}"),
        *("--out", "class/new", f"--junit=/root/outside/2/{tmp_path.name}/a/b.xml"),
    ]


def test_the_systems_errors_have_no_number(tmp_path):
    (tmp_path / "file").touch()
    done = grader("new", tmp_path / "file/course")
    assert "Not a directory" in done.stderr and "Errno" not in done.stderr
