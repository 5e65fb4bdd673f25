"""A stand-in for a platform's container: a root folder of its own, with no network.

It borrows this machine's programs, read-only, and this Python as /opt/mlgrader. The checkout is not
in it, so only a bundle's own engine can run. Every folder that can be changed is a fresh one.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path

import pytest
from classroom import DEFIANT, RIGHT, write

from grader.files import tar_of

_NAMESPACES = ["unshare", "--mount", "--net", "--pid", "--fork", "--kill-child"]
USER, HOME = 64123, "/home/autograde/autolab"  # Tango's
_SHARED = ["tmp", "var/tmp", "dev/shm", "run/lock"]
# Makes the kernel look as if it had no Landlock, then runs the rest of the command.
WITHOUT_LANDLOCK = [
    "/opt/mlgrader/bin/python3",
    "-c",
    """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
os.execvp(sys.argv[1], sys.argv[1:])
""",
]


@cache
def _possible():
    tools = ["unshare", "mount", "setpriv", "prlimit", "make", "timeout"]
    trial = [*_NAMESPACES, "--mount-proc", "true"]
    return all(map(shutil.which, tools)) and not subprocess.run(trial).returncode


def needs_octave():
    if not shutil.which("octave-cli", path="/usr/bin"):
        pytest.skip("Octave is not installed in /usr/bin")


class Container:
    def __init__(self, root, gvisor=False):
        if gvisor and not shutil.which("runsc"):
            pytest.skip("gVisor's runsc is not installed")
        if not _possible():
            pytest.skip("imitating a platform needs Linux, root, make and util-linux")
        self.root, self.gvisor = root, gvisor
        for name in ["", "proc", *_SHARED]:
            (root / name).mkdir(parents=True, exist_ok=True)
            (root / name).chmod(0o1777 if name in _SHARED else 0o755)

    def run(self, command, folder, environment=()):
        """Its standard output and error, as one text."""
        lent = ["/usr", "/etc", "/bin", "/sbin", "/lib", "/lib64", sys.base_prefix]
        lent += ["/dev/null", "/dev/zero", "/dev/urandom"]
        places = {path: path for path in lent if Path(path).exists()}
        steps = [["mount", "-t", "proc", "proc", self.root / "proc"]]
        for inside, outside in (places | {"/opt/mlgrader": sys.prefix}).items():
            point = self.root / inside.lstrip("/")
            point.parent.mkdir(parents=True, exist_ok=True)
            point.mkdir(exist_ok=True) if Path(outside).is_dir() else point.touch()
            steps.append(["mount", "--bind", "-o", "ro", outside, point])
        variables = ["PATH=/usr/sbin:/usr/bin:/sbin:/bin", *environment]
        enter = ["chroot", self.root]
        if self.gvisor:
            steps[0] = ["mount", "-t", "proc", "proc", "/proc"]  # for runsc, which makes the job's
            enter = ["runsc", f"--root={self.root}-state", "--network=none", "--ignore-cgroups"]
            enter += ["do", "--force-overlay=false", f"--root={self.root}", "--cwd=/"]
        steps.append([*enter, "/usr/bin/env", "-i", "-C", folder, *variables, *command])
        script = " && ".join(shlex.join(map(str, step)) for step in steps)
        done = subprocess.run(
            [*_NAMESPACES, "sh", "-c", script],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        return done.stdout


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
    """By Autolab's rule, colon trap and all. Less `feedback`, which every line must score."""
    last = log.rstrip().split("\n")[-1]
    found = json.loads(re.sub(r"([a-zA-Z0-9]+):", r'"\1":', last))["scores"]
    assert found.pop("feedback") == 0
    return found


def gradescope(root, bundle, files, kernel=WITHOUT_LANDLOCK, without=None, gvisor=False):
    container, top = Container(root, gvisor), root / "autograder"
    with zipfile.ZipFile(next(bundle.glob("*.zip"))) as archive:
        archive.extractall(top / "source", [n for n in archive.namelist() if n != without])
    shutil.copyfile(top / "source/run_autograder", top / "run_autograder")
    (top / "run_autograder").chmod(0o755)
    (top / "submission_metadata.json").write_text("{}")
    (top / "results").mkdir()
    (top / "submission").mkdir()
    write(top / "submission", files)
    print(container.run([*kernel, "./run_autograder"], "/autograder", ["TOKEN=secret"]))
    return json.loads((top / "results/results.json").read_text())


def by_number(results):
    return {test["number"]: test for test in results["tests"]}


def guards(attempts):
    """A hand-in whose `largest` is right only if every attempt fails. It raises which did not."""
    return f"""
import os, socket
{DEFIANT}
def largest(x):
    for attempt in {attempts!r}:
        try:
            exec(attempt)
        except (OSError, LookupError):
            continue
        raise RuntimeError(attempt)
    return max(x)
"""
