"""One sandboxed process, seen from outside: send it a request, receive its answers."""

import contextlib
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

from msgspec import structs

from grader.errors import GraderError
from grader.results import Status
from grader.sandbox import frames
from grader.sandbox.launch import MB, Limits
from grader.sandbox.watchdog import Stopped, Watchdog

ANSWERS_MB = 64
GARBLED = "wrote over its connection to the grader"
_FROM_OUTSIDE = (1, 2, 9, 15)  # SIGHUP, SIGINT, SIGKILL, SIGTERM: confined code cannot send them
_FEW_CALLS = 8
_WOKEN_SECONDS = 8e-6  # a read that takes longer has had to wait
_GATHERING_SECONDS = 3e-4
_WINDOWS_CRASH = 0xC0000000  # exit statuses from here up are the system's, and not the code's


@dataclass
class Process:
    pid: int
    requests: frames.Pipe
    answers: frames.Pipe
    # Waits that many seconds, then kills. Gives the exit status, or None if it had to kill.
    stop: Callable[[float], int | None]


class Worker:
    def __init__(
        self, process: Process, scratch: TemporaryDirectory[str], limits: Limits, packages: int
    ) -> None:
        """`packages` counts the large ones that the process has loaded."""
        self._process, self._scratch, self._limits = process, scratch, limits
        self._closed = False
        self._stopped: Stopped | None = None
        self._watchdog = Watchdog(process.pid, Path(scratch.name), limits, packages)

    def send(self, request: bytes, account: str) -> None:
        """Time is charged to `account` until the next request."""
        self._watchdog.account = account
        self._watchdog.calls += 1
        self._write(request)

    def receive(self, following: int = 0) -> bytes:
        """The answer to the next call. Raises Stopped, and closes, if the process ends instead.

        `following` counts the calls that are already sent, after that one."""
        self._watchdog.calls += 1
        started, message = time.perf_counter(), self._read()
        # Being woken for each answer costs both sides more than a quick call does. Let some gather.
        if following > _FEW_CALLS and time.perf_counter() - started > _WOKEN_SECONDS:
            time.sleep(_GATHERING_SECONDS)
        return message

    def respond(self, response: bytes) -> bytes:
        """Answer something that the process has asked. Gives the next message of the same call."""
        if self._closed:  # in a callback, while this response was being worked out
            raise self._stopped or Stopped(Status.CRASHED, GARBLED)
        self._write(response)
        return self._read()

    def limit_calls(self, seconds: float) -> None:
        """From now on, one call may take no longer than this, or than it could at the start."""
        seconds = min(seconds, self._limits.call_seconds)
        self._watchdog.limits = structs.replace(self._limits, call_seconds=seconds)

    def close(self, grace: float = 0) -> int | None:
        if self._closed:
            return None
        self._closed = True
        self._watchdog.close()
        try:
            return self._process.stop(grace)
        finally:
            for stream in (self._process.requests, self._process.answers):
                with contextlib.suppress(OSError):
                    stream.close()
            with contextlib.suppress(OSError, RecursionError):
                self._scratch.cleanup()

    def _write(self, message: bytes) -> None:
        self._watchdog.waiting = True
        try:
            frames.write(self._process.requests, message)
        except OSError:
            self._fail()
        self._watchdog.waiting = False

    def _read(self) -> bytes:
        self._watchdog.waiting = True
        try:
            message = frames.read(self._process.answers, ANSWERS_MB * MB)
        except EOFError:
            self._fail()
        except OverflowError:
            self.close()
            raise Stopped(Status.CRASHED, f"returned more than {ANSWERS_MB} MB") from None
        self._watchdog.waiting = False
        self._watchdog.received += 1
        return message

    def _fail(self) -> NoReturn:
        status = self.close(grace=1)
        self._stopped = stopped = self._watchdog.verdict or _explained(status)
        if stopped.cause is Status.GRADER_ERROR:
            raise GraderError(f"the process that ran the submission {stopped}")
        raise stopped from None


def _explained(status: int | None) -> Stopped:
    if status is None:
        return Stopped(Status.CRASHED, "closed its connection to the grader")
    if status >= _WINDOWS_CRASH:
        return Stopped(Status.CRASHED, f"crashed the program (Windows error 0x{status:X})")
    if status >= 0:
        return Stopped(Status.CRASHED, f"ended the whole program (exit status {status})")
    if -status in _FROM_OUTSIDE:
        return Stopped(Status.GRADER_ERROR, "was killed from outside, perhaps for lack of memory")
    return Stopped(Status.CRASHED, f"crashed the program ({signal.strsignal(-status)})")
