"""Time limits for an author's own code, which runs in the grader's process. Not on Windows."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NoReturn


class TooSlow(BaseException):
    """Not an Exception, so that nothing takes it for a failed case and tries again."""


@contextmanager
def time_limit(seconds: float, clock: Literal["cpu", "wall", "fatal"] = "cpu") -> Iterator[None]:
    """A busy machine brings only the "wall" limit nearer. No exception gets out of a loop in C,
    so the last resort is "fatal", which counts CPU time and then ends the process."""
    if sys.platform == "win32":
        yield
        return

    def stop(*_: object) -> NoReturn:
        raise TooSlow(f"still running after {seconds:g} s")

    timer, number = {
        "cpu": (signal.ITIMER_PROF, signal.SIGPROF),
        "wall": (signal.ITIMER_REAL, signal.SIGALRM),
        "fatal": (signal.ITIMER_VIRTUAL, signal.SIGVTALRM),
    }[clock]
    before = signal.signal(number, signal.SIG_DFL if clock == "fatal" else stop)
    outer = signal.setitimer(timer, seconds, 1)  # and each second, in case a bare except takes it
    try:
        yield
    finally:
        signal.setitimer(timer, *outer)
        signal.signal(number, before)
