"""Ends a process that is over a limit. Time spent waiting for a core is never counted."""

import os
import sys
import threading
from collections.abc import Callable
from enum import Enum, auto
from pathlib import Path

import psutil

from grader.sandbox.launch import MB, SCRATCH_FILES, SCRATCH_MB, THREADS, Limits

TICK = 0.1
# Ticks of one call, for each second of its limit, after which the machine is to blame.
_STARVED = 100 / TICK
_START_SECONDS = 120
_INTERPRETER_MB = 256


class Cause(Enum):
    TIME = auto()
    MEMORY = auto()
    CRASH = auto()
    MACHINE = auto()  # not the code's doing


class Stopped(Exception):
    """A process ended before it answered. The message follows its subject: "ran out of time"."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class Watchdog:
    """Charges time to the account named in `account`, and none while that is None."""

    def __init__(self, pid: int, scratch: Path, limits: Limits, kill: Callable[[], None]) -> None:
        self.account: str | None = None
        self.answers = 0  # each one starts the clock of the next call
        self.started = False  # until its first answer, only the interpreter is at work
        self.verdict: Stopped | None = None
        self._pid, self._scratch, self._limits, self._kill = pid, scratch, limits, kill
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        try:
            self._patrol()
        except Stopped as verdict:
            self.verdict = verdict
            self._kill()
        except psutil.NoSuchProcess:
            pass
        except Exception as error:  # nothing may run unwatched
            self.verdict = Stopped(Cause.MACHINE, f"could not be watched: {error!r}")
            self._kill()

    def _patrol(self) -> None:
        limits = self._limits
        accounts: dict[str, float] = {}
        cpu = this_call = 0.0
        answers = ticks = 0
        started = False
        while not self._done.wait(TICK):
            process = psutil.Process(self._pid)
            with process.oneshot():
                before, cpu = cpu, sum(process.cpu_times()[:2])
                self._check_space(process)
                # Only Linux tells a sleeping process from one that waits for a core.
                if sys.platform == "linux":
                    asleep = process.status() not in ("running", "disk-sleep")
                else:
                    asleep = cpu - before < TICK / 100
            if (account := self.account) is None:
                continue
            if not started:
                started = self.started  # this tick may still hold the interpreter's work
                if (ticks := ticks + 1) > _START_SECONDS / TICK:
                    raise Stopped(Cause.MACHINE, f"did not start within {_START_SECONDS} s")
                continue
            if answers != self.answers:
                answers, this_call, ticks = self.answers, 0, 0
            spent = max(cpu - before, TICK * asleep)
            this_call, ticks = this_call + spent, ticks + 1
            accounts[account] = accounts.get(account, 0) + spent
            if this_call > limits.call_seconds:
                raise Stopped(
                    Cause.TIME, f"ran out of time (the limit is {limits.call_seconds:g} s)"
                )
            if accounts[account] > limits.function_seconds:
                total = f"{limits.function_seconds:g} s for all its calls together"
                raise Stopped(Cause.TIME, f"ran out of time (the limit is {total})")
            if ticks > _STARVED * limits.call_seconds:
                raise Stopped(Cause.MACHINE, "got almost no processor time")

    def _check_space(self, process: psutil.Process) -> None:
        memory = self._limits.memory_mb
        if process.memory_info().rss > (memory + _INTERPRETER_MB) * MB:
            raise Stopped(Cause.MEMORY, f"ran out of memory (the limit is {memory} MB)")
        if process.num_threads() > THREADS:
            raise Stopped(Cause.CRASH, f"started more than {THREADS} threads")
        if _overfull(self._scratch):
            raise Stopped(Cause.CRASH, f"wrote more than {SCRATCH_MB} MB or {SCRATCH_FILES} files")


def _overfull(scratch: Path) -> bool:
    folders, files, size = [str(scratch)], 0, 0
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    files, size = files + 1, size + entry.stat(follow_symlinks=False).st_size
                    if files > SCRATCH_FILES or size > SCRATCH_MB * MB:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):  # removed under our feet
            continue
        except OSError:  # closed to us, or nested past what a path can name
            return True
    return False
