"""Showing how far a command is: a bar on a terminal, and a plain line now and then in a log."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

LOG_SECONDS = 30
T = TypeVar("T")


def waiting(text: str) -> AbstractContextManager[object]:
    return Console(stderr=True).status(text) if sys.stderr.isatty() else nullcontext()


def tracked(items: Iterable[T], total: int, verb: str) -> Iterator[T]:
    if sys.stderr.isatty():
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            yield from bar.track(items, total, description=verb)
        return
    last = time.monotonic()
    for done, item in enumerate(items, start=1):
        yield item
        if time.monotonic() - last >= LOG_SECONDS:
            last = time.monotonic()
            say(f"{verb}: {done} of {total} done.")


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
