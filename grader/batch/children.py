"""The two ways to start a grading process: as a new Python, or as a copy of this one."""

import gc
import os
import subprocess
import sys
import tempfile
import threading
import traceback
from pathlib import Path
from typing import IO, NamedTuple, NoReturn

import psutil

from grader.batch import grading_process
from grader.startup import REPEATABLE, is_repeatable, python_running


class Child(NamedTuple):
    """It leads a process group: Ctrl-C must not reach student code, and pass for its crash."""

    process: psutil.Process
    requests: IO[bytes]
    answers: IO[bytes]


def spawned(scratch: Path) -> Child:
    """On Linux it dies with the thread that started it."""
    process = psutil.Popen(
        python_running(grading_process.__name__),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | REPEATABLE | {"TMPDIR": str(scratch)},
        process_group=0,
    )
    return Child(process, process.stdin, process.stdout)


def can_fork() -> bool:
    """Another thread might hold a lock, which the copy would wait for in vain."""
    return sys.platform == "linux" and is_repeatable() and threading.active_count() == 1


def forked(scratch: Path) -> Child:
    (their_input, requests), (answers, their_output) = os.pipe(), os.pipe()
    gc.freeze()  # or the copy would close our files as it collects them, by numbers it has reused
    if (pid := os.fork()) == 0:
        _become_child(their_input, their_output, scratch)
    os.setpgid(pid, pid)
    os.close(their_input)
    os.close(their_output)
    return Child(psutil.Process(pid), os.fdopen(requests, "wb"), os.fdopen(answers, "rb"))


def _become_child(requests: int, answers: int, scratch: Path) -> NoReturn:
    try:
        os.dup2(requests, 0)
        os.dup2(answers, 1)
        os.closerange(3, 2**16)
        tempfile.tempdir = os.environ["TMPDIR"] = str(scratch)
        grading_process.main()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)
