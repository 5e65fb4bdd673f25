"""This machine's grading processes. Each is set up at its first job, and replaced if it fails."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol, TypeVar

import psutil

from grader import progress
from grader.batch import children
from grader.batch.grading_process import JobFailed, Setup
from grader.errors import GraderError
from grader.sandbox import frames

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


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Pool:
    """Has as many processes as there are threads in `run` at once."""

    def __init__(self, setup: Setup, scratch: Path, width: int) -> None:
        self._setup, self._scratch, self.width = setup, scratch, width
        # Now or never, before there are threads. Until its first job, each only waits.
        copies = range(self.width * children.can_fork())
        self._idle = [_Process(children.forked(scratch)) for _ in copies]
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
            is_at_hand = self._idle and not fresh
            process = self._idle.pop() if is_at_hand else _Process(children.spawned(self._scratch))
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
    def __init__(self, child: children.Child) -> None:
        self.started = False
        self._child, self._requests, self._answers = child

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
        with suppress(OSError, psutil.Error):
            if sys.platform == "win32":
                self._child.kill()
            elif self._child.is_running():  # the group holds any unconfined student code too
                os.killpg(self._child.pid, signal.SIGKILL)

    def hang_up(self) -> None:
        with suppress(OSError):
            self._requests.close()

    def close(self) -> int:
        self.hang_up()
        self._answers.close()
        with suppress(psutil.TimeoutExpired):
            self._child.wait(10)
        self.kill()
        return self._child.wait() or 0


def _death(status: int) -> JobFailed:
    if status >= 0:
        return JobFailed(f"a grading process ended with exit status {status}")
    if -status == signal.SIGVTALRM:
        return JobFailed("a check ran on and on, and had to be ended", retry=False)
    if -status == signal.SIGKILL:
        return JobFailed("a grading process was killed, perhaps for lack of memory")
    return JobFailed(f"a grading process crashed ({signal.strsignal(-status)})")
