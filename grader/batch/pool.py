"""This machine's grading processes. Each starts when first needed, and is replaced if it fails."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol, TypeVar

from grader import progress
from grader.batch.grading_process import JobFailed, Setup
from grader.errors import GraderError
from grader.sandbox import frames
from grader.sandbox.launch import REPEATABLE, python_running

T = TypeVar("T")


class Graders(Protocol):
    width: int  # how many jobs it is worth having under way

    def run(self, job: Callable[..., T], *args: object) -> T:
        """Call `job(grader, ...)` in a grading process. Many threads may do so at once."""

    def close(self) -> None:
        """End all work, so that no call of `run` goes on waiting."""


def run_all(graders: Graders, tasks: Sequence[Callable[[], T]], verb: str) -> list[T]:
    """Each task has a thread while it runs, and uses `graders`, which is closed afterwards."""
    threads = ThreadPoolExecutor(graders.width)
    try:
        futures = [threads.submit(task) for task in tasks]
        for future in progress.tracked(as_completed(futures), len(futures), verb):
            future.result()
        return [future.result() for future in futures]
    finally:
        graders.close()
        threads.shutdown(cancel_futures=True)


class Pool:
    """Has as many processes as there are threads in `run` at once."""

    def __init__(self, setup: Setup, scratch: Path, width: int | None = None) -> None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        self.width = width or cores or 1
        self._setup, self._scratch = setup, scratch
        self._idle: list[_Process] = []
        self._all: set[_Process] = set()
        self._lock = threading.Lock()
        self._closed = False

    def run(self, job: Callable[..., T], *args: object) -> T:
        try:
            return self._attempt(job, args, fresh=False)
        except JobFailed as failure:
            if not failure.retry:
                raise
        return self._attempt(job, args, fresh=True)

    def _attempt(self, job: Callable[..., T], arguments: object, *, fresh: bool) -> T:
        with self._lock:
            if self._closed:
                raise GraderError("the run was stopped")
            process = self._idle.pop() if self._idle and not fresh else _Process(self._scratch)
            self._all.add(process)
        try:
            if not process.started:
                process.ask(self._setup)
                process.started = True
            result: T = process.ask((job, arguments))
        except BaseException as error:
            process.close()
            if isinstance(error, JobFailed) and fresh and not process.started:  # nor would another
                raise GraderError(f"grading cannot start: {error.cause}.") from None
            raise
        with self._lock:
            self._idle.append(process)
        return result

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._all - {*self._idle}:
                process.kill()
        for process in self._idle:
            process.hang_up()  # so that they all wind up at once
        while self._idle:
            self._idle.pop().close()


class _Process:
    """On Linux it dies with the thread that started it."""

    def __init__(self, scratch: Path) -> None:
        self.started = False
        self._child = subprocess.Popen(
            python_running("grader.batch.grading_process"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | REPEATABLE | {"TMPDIR": str(scratch)},
            process_group=0,  # Ctrl-C must not reach student code, and pass for its crash
        )
        assert self._child.stdin and self._child.stdout
        self._requests, self._answers = self._child.stdin, self._child.stdout

    def ask(self, request: object) -> Any:
        try:
            frames.write(self._requests, pickle.dumps(request))
            answer = pickle.loads(frames.read(self._answers))
        except (EOFError, BrokenPipeError):
            raise _death(self.close()) from None
        if isinstance(answer, Exception):
            raise answer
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


def _death(status: int) -> JobFailed:
    if status >= 0:
        return JobFailed(f"a grading process ended with exit status {status}")
    if -status == signal.SIGVTALRM:
        return JobFailed("a check ran on and on, and had to be ended", retry=False)
    if -status == signal.SIGKILL:
        return JobFailed("a grading process was killed, perhaps for lack of memory")
    return JobFailed(f"a grading process crashed ({signal.strsignal(-status)})")
