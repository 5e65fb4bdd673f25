"""Spreading a class over this machine's cores."""

import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed

from grader.batch.bench import Bench, Setup
from grader.files import file_names
from grader.intake import Handin
from grader.results import Submission

_bench: Bench


def cores() -> int:
    """Those that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def grade_all(
    bench: Bench, setup: Setup, handins: Sequence[Handin], jobs: int
) -> Iterator[Submission]:
    """Each student's record, as it is finished."""
    names = file_names([handin.origin.student for handin in handins])
    if (jobs := min(jobs, len(handins))) <= 1:
        yield from (bench.grade(handin, names[handin.origin.student]) for handin in handins)
        return
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(jobs, context, _start, (setup,)) as pool:
        futures = [pool.submit(_grade, h, names[h.origin.student]) for h in handins]
        yield from (future.result() for future in as_completed(futures))


def _start(setup: Setup) -> None:
    global _bench
    _bench = Bench(setup)


def _grade(handin: Handin, file_name: str) -> Submission:
    return _bench.grade(handin, file_name)
