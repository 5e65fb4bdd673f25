"""The first steps of a sandboxed process, confined or not."""

import ctypes
import importlib
import os
import signal
import sys
from pathlib import Path

import msgspec

from grader.sandbox.launch import MB, SCRATCH_MB, Launch, Limits

_PR_SET_PDEATHSIG = 1


def limit_resources(launch: Launch, limits: Limits) -> None:
    """Where the kernel can enforce a limit, let it. Elsewhere the watchdog does."""
    if sys.platform != "linux":
        return
    import resource

    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    memory = (launch.footprint_mb * MB or in_use) + limits.memory_mb * MB
    for kind, wanted in [
        (resource.RLIMIT_AS, memory),
        (resource.RLIMIT_FSIZE, SCRATCH_MB * MB),
        (resource.RLIMIT_NOFILE, 64),
        (resource.RLIMIT_CORE, 0),
    ]:
        ceiling = resource.getrlimit(kind)[1]
        value = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(kind, (value, value))


def die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def run(launch: Launch) -> None:
    if launch.argv:
        os.execve(launch.argv[0], launch.argv, os.environ | launch.environment)
    importlib.import_module(launch.module).main()


def main() -> None:
    """The way in for an unconfined child."""
    launch, limits = msgspec.json.decode(sys.argv[1], type=tuple[Launch, Limits])
    die_with_parent()
    limit_resources(launch, limits)
    run(launch)
