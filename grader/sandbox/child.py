"""The first steps of a sandboxed process, confined or not."""

import contextlib
import ctypes
import importlib
import mmap
import os
import signal
import sys
from pathlib import Path

import msgspec

from grader.sandbox.launch import MB, SCRATCH_MB, THREADS, Launch, Limits

if sys.platform == "linux":
    import resource

_PR_SET_PDEATHSIG = 1
_THREAD_MB = 80  # its stack, and a buffer each for the BLAS of NumPy and of SciPy


def address_space() -> int:
    """The bytes that this process has mapped."""
    return int(Path("/proc/self/statm").read_bytes().split()[0]) * mmap.PAGESIZE


def limit_resources(launch: Launch, limits: Limits, in_use: int) -> None:
    """On Linux the kernel enforces these. Elsewhere only the watchdog does."""
    memory = (launch.footprint_mb * MB or in_use) + limits.memory_mb * MB
    for kind, soft, hard in [
        (resource.RLIMIT_AS, memory, memory + THREADS * _THREAD_MB * MB),
        (resource.RLIMIT_FSIZE, SCRATCH_MB * MB, SCRATCH_MB * MB),
        (resource.RLIMIT_NOFILE, 1024, 1024),
        (resource.RLIMIT_CORE, 0, 0),
    ]:
        if (ceiling := resource.getrlimit(kind)[1]) != resource.RLIM_INFINITY:
            soft, hard = min(soft, ceiling), min(hard, ceiling)
        resource.setrlimit(kind, (soft, hard))


def make_room_for(threads: int) -> None:
    """A thread maps far more than it uses. What it does use, the watchdog still counts."""
    if sys.platform == "linux":
        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        wanted = hard - max(0, THREADS - threads) * _THREAD_MB * MB
        resource.setrlimit(resource.RLIMIT_AS, (max(soft, wanted), hard))


def die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def preload(launch: Launch) -> None:
    """Before the limits are set, so that it costs the code neither time nor memory."""
    if launch.module and (load := getattr(importlib.import_module(launch.module), "preload", None)):
        load(launch)


def run(launch: Launch) -> None:
    if launch.argv:
        os.execve(launch.argv[0], launch.argv, os.environ | launch.environment)
    importlib.import_module(launch.module).main()


def main() -> None:
    """The way in for an unconfined child."""
    launch, limits = msgspec.json.decode(sys.argv[1], type=tuple[Launch, Limits])
    die_with_parent()
    with contextlib.redirect_stdout(sys.stderr):  # the standard output is for answers
        preload(launch)
    if sys.platform == "linux":
        limit_resources(launch, limits, address_space())
    run(launch)
