"""This machine's grading processes. Each starts when first needed, and is replaced if it fails."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import msgpack

from grader.batch.jobs import Failed, Graded, Halt, Job, Ready, Setup
from grader.errors import GraderError, InputError
from grader.sandbox import frames
from grader.sandbox.launch import clean_environment, python_running

_answers = msgpack.Decoder(Ready | Graded | Failed | Halt)


def cores() -> int:
    """Those that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Has as many processes as there are threads in `grade` at once."""

    def __init__(self, setup: Setup, scratch: Path, width: int) -> None:
        self.width = width
        self._setup, self._scratch = setup, scratch
        self._idle: list[_Process] = []
        self._busy: set[_Process] = set()
        self._lock = threading.Lock()
        self._closed = False

    def grade(self, job: Job) -> Graded | Failed:
        outcome, _ = self._attempt(job, fresh=False)
        if isinstance(outcome, Failed) and outcome.retry:
            outcome, started = self._attempt(job, fresh=True)
            if isinstance(outcome, Failed) and not started:  # it never saw the job
                raise GraderError(f"grading cannot start: {outcome.cause}.")
        return outcome

    def _attempt(self, job: Job, *, fresh: bool) -> tuple[Graded | Failed, bool]:
        with self._lock:
            if self._closed:
                raise GraderError("the run was stopped")
            process = self._idle.pop() if self._idle and not fresh else _Process(self._scratch)
            self._busy.add(process)
        outcome = None
        try:
            outcome = process.grade(self._setup, job)
        finally:
            with self._lock:
                self._busy.remove(process)
                if sound := isinstance(outcome, Graded) and not self._closed:
                    self._idle.append(process)
            if not sound:
                process.close()
        return outcome, process.started

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._busy:
                process.kill()
        for process in self._idle:
            process.hang_up()  # so that they all wind up at once
        while self._idle:
            self._idle.pop().close()


class _Process:
    """On Linux it dies with the thread that started it."""

    def __init__(self, scratch: Path) -> None:
        self.started = False
        # As when the cases were drawn: one thread for BLAS, and one order for sets.
        same = {k: v for k, v in clean_environment().items() if k.endswith(("THREADS", "HASHSEED"))}
        self._child = subprocess.Popen(
            python_running("grader.batch.bench"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | same | {"PYTHONUTF8": "1", "TMPDIR": str(scratch)},
            process_group=0,  # Ctrl-C must not reach student code, and pass for its crash
        )
        assert self._child.stdin and self._child.stdout
        self._requests, self._answers = self._child.stdin, self._child.stdout

    def grade(self, setup: Setup, job: Job) -> Graded | Failed:
        try:
            if not self.started:
                self._ask(setup)
                self.started = True
            outcome: Graded | Failed = self._ask(job)
            return outcome
        except (EOFError, BrokenPipeError):
            return _death(self.close())

    def _ask(self, request: Setup | Job) -> Any:
        frames.write(self._requests, msgpack.encode(request))
        answer = _answers.decode(frames.read(self._answers))
        if isinstance(answer, Halt):
            raise (InputError if answer.bad_input else GraderError)(answer.cause)
        return answer

    def kill(self) -> None:
        if sys.platform == "win32":
            self._child.kill()
        elif self._child.returncode is None:
            with suppress(OSError):  # the group holds any unconfined student code too
                os.killpg(self._child.pid, signal.SIGKILL)

    def hang_up(self) -> None:
        with suppress(OSError):
            self._requests.close()

    def close(self) -> int:
        self.hang_up()
        self._answers.close()
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(10)
        self.kill()
        return self._child.wait()


def _death(status: int) -> Failed:
    if status >= 0:
        return Failed(f"a grading process ended with exit status {status}")
    if -status == signal.SIGVTALRM:
        return Failed("a check ran on and on, and had to be ended", retry=False)
    if -status == signal.SIGKILL:
        return Failed("a grading process was killed, perhaps for lack of memory")
    return Failed(f"a grading process crashed ({signal.strsignal(-status)})")
