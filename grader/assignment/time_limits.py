"""Time limits for an author's own code, which runs in the grader's process. Not on Windows."""

import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NoReturn


class TooSlow(BaseException):
    """Not an Exception, so that nothing takes it for a failed case and tries again."""


def cpu_limit(seconds: float) -> AbstractContextManager[None]:
    """A busy machine does not bring this limit nearer."""
    if sys.platform == "win32":
        return nullcontext()
    return _limit(seconds, signal.ITIMER_PROF, signal.SIGPROF)


def wall_limit(seconds: float) -> AbstractContextManager[None]:
    if sys.platform == "win32":
        return nullcontext()
    return _limit(seconds, signal.ITIMER_REAL, signal.SIGALRM)


@contextmanager
def ending_process_after(cpu_seconds: float) -> Iterator[None]:
    """The last resort, since no exception gets out of a loop in C."""
    if sys.platform == "win32":
        yield
        return
    signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@contextmanager
def _limit(seconds: float, timer: int, number: int) -> Iterator[None]:
    def stop(*_: object) -> NoReturn:
        raise TooSlow(f"still running after {seconds:g} s")

    before = signal.signal(number, stop)
    outer = signal.setitimer(timer, seconds, 1)  # and each second, in case a bare except takes it
    try:
        yield
    finally:
        signal.setitimer(timer, *outer)
        signal.signal(number, before)
