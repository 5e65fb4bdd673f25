"""A network or a table of mounts that a test has to itself."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest


@contextmanager
def namespace(kind):
    """Yields the words that run a command inside. Skips the test where there can be none."""
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("needs unshare and nsenter")
    make, enter = ["--map-root-user"], ["--user", "--preserve-credentials"]
    if os.geteuid() == 0:
        make, enter = [], []
    with subprocess.Popen(
        ["unshare", *make, kind, "sh", "-c", "echo made; read end"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as holder:
        if not holder.stdout.readline():
            pytest.skip(f"unshare {kind} is not allowed here")
        yield ["nsenter", "--target", str(holder.pid), *enter, kind]
