"""What one process needs in order to try things, and the pool of such processes."""

import atexit
import multiprocessing
import os
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import cache, cached_property
from io import StringIO
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar
from unittest.mock import patch

import numpy as np

from grader.assignment import answers
from grader.assignment.answers import Answers
from grader.checking import grading, store
from grader.checking.exam import open_exam
from grader.sandbox.sandboxes import Sandbox, Unconfined

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Setup:
    folder: Path
    cases: Path
    confined: bool


class Lab:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.folder = setup.folder
        self.exam = open_exam(setup.folder, setup.cases)
        self.suite = self.exam.suite

    @cached_property
    def sandbox(self) -> Sandbox:
        packages, private = self.suite.config.packages, [self.folder, store.folder()]
        sandbox = grading.confined(packages, private) if self._setup.confined else Unconfined()
        atexit.register(sandbox.close)
        return sandbox

    @cached_property
    def spare(self) -> Answers:
        """A copy to play the student with, since follow-through swaps functions in the exam's."""
        return answers.load(self.folder, self.suite.config)


class Labs:
    """Runs `job(lab, ...)` in whichever process is free."""

    def __init__(self, setup: Setup, pool: ProcessPoolExecutor) -> None:
        self._setup, self._pool = setup, pool

    def submit(
        self, job: Callable[Concatenate[Lab, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Future[T]:
        return self._pool.submit(_run, self._setup, job, args, kwargs)


@contextmanager
def open_labs(setup: Setup, jobs: int) -> Iterator[Labs]:
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"))
    try:
        # As when the cases were drawn: one thread for BLAS, and one order for sets.
        with patch.dict(os.environ, OPENBLAS_NUM_THREADS="1", PYTHONHASHSEED="0"):
            yield Labs(setup, pool)
    finally:
        pool.shutdown(cancel_futures=True)


_lab = cache(Lab)


def _run(setup: Setup, job: Callable[..., T], args: Any, kwargs: Any) -> T:
    # Wrong code divides by zero, and the author's own may print.
    quiet = redirect_stdout(StringIO())
    with quiet, np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        return job(_lab(setup), *args, **kwargs)
