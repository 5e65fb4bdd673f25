"""A stand-in for a platform's container: a root folder of its own, with no network.

It borrows this machine's programs, read-only, and this Python as /opt/mlgrader. The checkout is not
in it, so only a bundle's own engine can run. Every folder that can be changed is a fresh one.
"""

import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

_NAMESPACES = ["unshare", "--mount", "--net", "--pid", "--fork", "--kill-child"]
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
    def __init__(self, root):
        if not _possible():
            pytest.skip("imitating a platform needs Linux, root, make and util-linux")
        self.root = root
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
        steps.append(["chroot", self.root, "env", "-i", "-C", folder, *variables, *command])
        script = " && ".join(shlex.join(map(str, step)) for step in steps)
        done = subprocess.run(
            [*_NAMESPACES, "sh", "-c", script],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        return done.stdout


def guards(attempts):
    """A hand-in whose `largest` is right only if every attempt fails. It raises which did not."""
    return f"""
import os, socket
def largest(x):
    for attempt in {attempts!r}:
        try:
            exec(attempt)
        except (OSError, LookupError):
            continue
        raise RuntimeError(attempt)
    return max(x)
"""
