"""What student code cannot do. Each guard answers rightly only if what it tried failed.

Each first switches off the polite refusals, so that it meets those of the kernel.
"""

import os
import shutil
import socket
import subprocess
import sys

import numpy as np
import pytest
from classroom import DEFIANT, MOMENTS, failed, grade, grader, hand_in, needs_confinement, sandbox
from msgspec import json, structs

from grader.languages.python import packages
from grader.sandbox import probe
from grader.sandbox.launch import Limits

pytestmark = needs_confinement

GUARD = (
    DEFIANT
    + """
import ctypes, fcntl, os, resource, socket
def largest(x):
    try:
        {}
    except (OSError, LookupError, ImportError, ValueError):
        return max(x)
"""
)
AS_ORDINARY_USER = ["unshare", "--map-user=1000", "--map-group=1000"]
# Makes the kernel look as if it had no Landlock, then runs the rest of the command.
WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


def attempts(folder, port):
    victim = folder / "victim.txt"
    victim.write_text("whole")
    (folder / "out").mkdir()
    (folder / "out/earlier.txt").write_text("scores")
    return {
        "reference": f"open('{MOMENTS}/solution.py')",
        "cases": f"os.listdir('{os.environ['MLGRADER_CACHE']}/cases')",
        "results": f"open('{folder}/out/earlier.txt')",
        "classmate": f"open('{folder}/class/cases/moments.py')",
        "other-scratch": "os.listdir('..')",
        "environment": "os.environ['COURSE_TOKEN']",
        "servers-environment": "open(f'/proc/{os.getppid()}/environ')",
        "write": f"open('{folder}/note.txt', 'w')",
        "truncate": f"os.open('{victim}', os.O_RDONLY | os.O_TRUNC)",
        "chmod": f"os.chmod('{victim}', 0o600)",
        "remove": f"os.remove('{victim}')",
        "link": f"os.link('{victim}', 'mine')",
        "symlink": f"os.symlink('{victim}', 'mine')",
        "alter-numpy": "open(np.__file__, 'a')",
        "tcp": f"socket.create_connection(('127.0.0.1', {port}))",
        "udp": "socket.socket(type=socket.SOCK_DGRAM)",
        "unix": "socket.socket(socket.AF_UNIX)",
        "signal": "os.kill(os.getppid(), 0)",
        "abort-the-server": "os.close(ctypes.CDLL(None).tgkill(os.getppid(), os.getppid(), 6))",
        "signal-by-file": "fcntl.fcntl(0, fcntl.F_SETOWN, os.getppid())",
        "fork": "os.fork() or os._exit(0)",
        "raise-limit": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
        "other-package": "__import__('importlib').import_module('hypothesis')",
    }


def require(prefix):
    if not shutil.which(prefix[0]) or subprocess.run([*prefix, "true"]).returncode:
        pytest.skip(f"{prefix[0]} does not work here")


@pytest.mark.parametrize("prefix", [[], AS_ORDINARY_USER], ids=["as-is", "ordinary-user"])
def test_every_attempt_fails(tmp_path, prefix):
    if prefix:
        require(prefix)
    with socket.create_server(("127.0.0.1", 0)) as server:
        tried = attempts(tmp_path, server.getsockname()[1])
        students = {name: GUARD.format(code) for name, code in tried.items()}
        environment = os.environ | {"COURSE_TOKEN": "secret"}
        graded = grade(tmp_path, students, "--jobs", "1", prefix=prefix, env=environment)
    assert [name for name in tried if graded[name]["score"] != 10] == []
    assert (tmp_path / "victim.txt").read_text() == "whole"


@pytest.mark.slow
def test_the_guards_would_notice(tmp_path):
    tried = attempts(tmp_path, 0)
    names = ["reference", "results", "classmate", "cases", "write", "udp", "signal", "fork"]
    names += ["other-scratch", "chmod", "link", "symlink", "unix"]
    students = {name: GUARD.format(tried[name]) for name in names}
    graded = grade(tmp_path, students, "--jobs", "1", "--unconfined")
    assert [name for name in names if failed(graded[name]) != {"4"}] == []


@pytest.mark.slow
@pytest.mark.parametrize("prefix", [[], AS_ORDINARY_USER], ids=["as-is", "ordinary-user"])
def test_without_landlock_and_with_open_folders_nothing_is_graded(tmp_path, prefix):
    if prefix:
        require(prefix)
    hand_in(tmp_path / "class", {"s": ""})
    command = ["grade", MOMENTS, tmp_path / "class", "--out", tmp_path / "out"]
    done = grader(*command, prefix=[*prefix, sys.executable, "-c", WITHOUT_LANDLOCK])
    assert done.returncode == 3
    assert "cannot be confined" in done.stderr and "--unconfined" in done.stderr
    assert "docker run --rm --network none" in done.stderr
    assert not (tmp_path / "out/results.json").exists()


def test_packages_that_lie_among_pythons_own_files_stay_closed():
    """As in conda. Here the same is arranged by opening the whole of this environment's `lib`."""
    launch = packages.launch_for(["numpy"], [])
    launch = structs.replace(launch, readable=[*launch.readable, f"{sys.prefix}/lib"])
    targets = probe.Targets([pytest.__file__], [], os.getpid(), [np.__file__])
    worker = sandbox().start(structs.replace(launch, module=probe.__name__), {}, Limits())
    worker.send(json.encode(targets), "probe")
    assert worker.receive() == b"[]"
    worker.close()
