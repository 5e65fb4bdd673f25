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
def _limit(seconds: float, timer: int, number: int) -> Iterator[None]:
    def stop(*_: object) -> NoReturn:
        raise TooSlow(f"still running after {seconds:g} s")

    before = signal.signal(number, stop)
    signal.setitimer(timer, seconds, 1)  # and again each second, in case a bare except takes it
    try:
        yield
    finally:
        signal.setitimer(timer, 0)
        signal.signal(number, before)
