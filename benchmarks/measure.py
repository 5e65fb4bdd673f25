"""The time and memory of a command and of every process that descends from it. Linux only."""

import ctypes
import os
import platform
import re
import resource
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

Command = Sequence[str | Path]
_PR_SET_CHILD_SUBREAPER = 36
_SAMPLE_SECONDS = 0.25
# Without bytecode files, every process would compile what it imports.
_FOR_ALL = {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    peak_mb: float


def measure(command: Command, folder: Path, environment: Mapping[str, str] = {}) -> Cost:
    # Orphans become our children, so that their time is counted too.
    if ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        raise SystemExit("This kernel cannot hand orphaned processes to the benchmark.")
    samples, done = [0], threading.Event()

    def sample() -> None:
        while not done.wait(_SAMPLE_SECONDS):
            samples.append(_memory())

    threading.Thread(target=sample, daemon=True).start()
    with tempfile.TemporaryFile("w+") as log:
        cpu, start = _cpu(), time.monotonic()
        status = subprocess.call(
            command,
            cwd=folder,
            env={**os.environ, **_FOR_ALL, **environment},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        wall = time.monotonic() - start
        with suppress(ChildProcessError):
            while True:
                os.wait()
        done.set()
        if status:
            log.seek(0)
            raise SystemExit(f"{log.read()[-3000:]}\n{command} ended with status {status}.")
    return Cost(_cpu() - cpu, wall, max(samples) / 2**20)


def _cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _memory() -> int:
    """Proportional set sizes, so that a page which processes share is counted once."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"Python {platform.python_version()}, load average {os.getloadavg()[0]:.1f} at the start"
    )


def heading(*titles: str) -> None:
    print()
    row(*titles)
    row("---", *["---:"] * (len(titles) - 1))


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
