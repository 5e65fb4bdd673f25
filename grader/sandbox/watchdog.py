"""Ends a process that is over a limit. Time spent waiting for a core is never counted."""

import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from grader.results import Status
from grader.sandbox.launch import MB, SCRATCH_FILES, SCRATCH_MB, THREADS, Limits

TICK = 0.1
# Ticks of one call, for each second of its limit, after which the machine is to blame.
_STARVED = 100 / TICK
_START_SECONDS = 120
_INTERPRETER_MB = 256
_PACKAGE_MB = 512  # on Linux, the kernel's limit counts exactly what each one takes
_ENDING_THREADS = 64  # the kernel still counts one for a moment after Python has let it go


class Stopped(Exception):
    """A process ended before it answered. The message follows its subject: "ran out of time".

    The cause is GRADER_ERROR where it is the machine's doing, and not the code's.
    """

    def __init__(self, cause: Status, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class Watchdog:
    """Charges time to `account` while the grader waits for the process or talks to it."""

    def __init__(self, pid: int, scratch: Path, limits: Limits, packages: int) -> None:
        self.account = ""
        self.waiting = False
        self.calls = 0  # each one starts the clock of a call again
        self.received = 0  # messages. Until the first, only the interpreter is at work
        self.verdict: Stopped | None = None
        self.limits = limits  # its seconds may be lowered
        self._pid, self._scratch = pid, scratch
        self._memory_mb = limits.memory_mb + _INTERPRETER_MB + packages * _PACKAGE_MB
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        try:
            self._enforce()
        except Stopped as verdict:
            self.verdict = verdict
        except psutil.NoSuchProcess:
            pass
        except Exception as error:  # nothing may run unwatched
            self.verdict = Stopped(Status.GRADER_ERROR, f"could not be watched: {error!r}")
        if self.verdict:
            with suppress(psutil.NoSuchProcess):
                psutil.Process(self._pid).kill()

    def _enforce(self) -> None:
        accounts: dict[str, float] = {}
        cpu = this_call = 0.0
        calls = received = ticks = 0
        while not self._done.wait(TICK):
            process, limits = psutil.Process(self._pid), self.limits
            with process.oneshot():
                before, cpu = cpu, sum(process.cpu_times()[:2])
                self._check_space(process)
            account, earlier, received = self.account, received, self.received
            silent = received == earlier
            if silent and not self.waiting:
                continue
            if not earlier:  # this tick may still hold the interpreter's work
                if (ticks := ticks + 1) > _START_SECONDS / TICK:
                    raise Stopped(Status.GRADER_ERROR, f"did not start within {_START_SECONDS} s")
                continue
            if calls != self.calls:
                calls, this_call, ticks = self.calls, 0, 0
            # One that has just spoken may only be waiting for a grader that waits for a core.
            asleep = silent and _is_asleep(self._pid, cpu - before)
            spent = max(cpu - before, TICK * asleep)
            this_call, ticks = this_call + spent, ticks + 1
            accounts[account] = accounts.get(account, 0) + spent
            if this_call > limits.call_seconds:
                raise out_of_time(f"{limits.call_seconds:g} s")
            if accounts[account] > limits.function_seconds:
                raise out_of_time(f"{limits.function_seconds:g} s for all its calls together")
            if ticks > _STARVED * limits.call_seconds:
                raise Stopped(Status.GRADER_ERROR, "got almost no processor time")

    def _check_space(self, process: psutil.Process) -> None:
        if process.memory_info().rss > self._memory_mb * MB:
            raise Stopped(Status.OUT_OF_MEMORY, self.limits.out_of_memory)
        if process.num_threads() > THREADS + _ENDING_THREADS:
            raise Stopped(Status.CRASHED, f"started more than {THREADS} threads")
        if _overfull(self._scratch):
            raise Stopped(
                Status.CRASHED, f"wrote more than {SCRATCH_MB} MB or {SCRATCH_FILES} files"
            )


def out_of_time(limit: str) -> Stopped:
    return Stopped(Status.OUT_OF_TIME, f"ran out of time (the limit is {limit})")


def _is_asleep(pid: int, cpu_seconds: float) -> bool:
    """Whether none of its threads wants a core. Only Linux can tell that from not getting one."""
    if sys.platform != "linux":
        return cpu_seconds < TICK / 100
    try:
        lines = [path.read_bytes() for path in Path(f"/proc/{pid}/task").glob("*/stat")]
    except OSError:  # a thread has just ended
        return False
    return not any(line.rpartition(b") ")[2].startswith((b"R", b"D")) for line in lines)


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
