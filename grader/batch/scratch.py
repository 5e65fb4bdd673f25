"""A temporary folder that goes even if this process is killed."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Its input ends when we do, however we do. Our other processes may take a moment longer.
_REMOVER = """
import os, shutil, sys, time
sys.stdin.read()
if os.path.exists(sys.argv[1]):
    for pause in (0, 0.2, 1):
        time.sleep(pause)
        shutil.rmtree(sys.argv[1], ignore_errors=True)
"""


@contextmanager
def folder() -> Iterator[Path]:
    scratch = tempfile.TemporaryDirectory(prefix="mlgrader-run-", ignore_cleanup_errors=True)
    remover = subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _REMOVER, scratch.name],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    with remover, scratch:
        path = Path(scratch.name).resolve()
        path.chmod(0o711)  # student code may run as another user, in a folder below
        yield path


@contextmanager
def for_everything() -> Iterator[Path]:
    """One that takes every temporary file of this process and its children."""
    before = tempfile.gettempdir()
    with folder() as path:
        tempfile.tempdir = os.environ["TMPDIR"] = str(path)
        try:
            yield path
        finally:
            tempfile.tempdir = os.environ["TMPDIR"] = before
