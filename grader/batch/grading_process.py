"""A grading process: one Grader, used for one job after another.

Jobs and their results are pickled. Both ends are ours, and no student's code runs at either.
"""

import os
import pickle
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from msgspec import Struct, structs

from grader.assignment.authors_code import time_limit
from grader.assignment.loaded import load_assignment
from grader.errors import GraderError, InputError, cause_of
from grader.freezing import store
from grader.languages.known import LANGUAGES
from grader.languages.reading import languages_in
from grader.results import Status, Submission
from grader.sandbox import frames
from grader.sandbox.child import die_with_parent
from grader.sandbox.launch import SCRATCH_MB
from grader.sandbox.sandboxes import require_room
from grader.scoring.grader import Grader, open_sandbox, program_in
from grader.startup import loading

_MAY_BE_A_FULL_DISK = {Status.RAISED, Status.CRASHED, Status.GRADER_ERROR}


@dataclass(frozen=True)
class Setup:
    assignment: Path
    cases: Path
    private: list[Path]  # what student code must be shown unable to read
    confined: bool
    check_seconds: float | None = None  # in place of the assignment's
    is_for_author: bool = False  # whose solution is in Python, whatever students may use


class Job(Struct):
    """One hand-in. It does not say whose, so its result can depend on its content alone."""

    files: dict[str, bytes]
    interpreters: dict[str, str]  # the version of each that these files may need
    edition: str  # of the assignment and the engine, when the run began
    unread: list[str] = []  # the files that were too large to read


class Graded(Struct):
    submission: Submission
    confinement: str = ""
    lasting: bool = False  # nothing in it is the machine's doing, so it may be kept


class JobFailed(Exception):
    """The grader failed on one job. InputError and GraderError mean that it would on any."""

    def __init__(self, cause: str, retry: bool = True) -> None:
        super().__init__(cause, retry)
        self.cause, self.retry = cause, retry  # a new process may do better


def interpreters(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: LANGUAGES[name].version() for name in sorted(languages_in(files))}


def grade(grader: Grader, job: Job) -> Graded:
    for name, here in interpreters(job.files).items():
        if here != (wanted := job.interpreters[name]):
            cause = f"{name} is {here} on the worker, and {wanted} where the run began"
            raise JobFailed(cause, retry=False)
    # Someone may have edited a check, or upgraded a package, since the run began.
    unchanged = _edition(grader.assignment.folder) == job.edition
    submission = grader.grade(job.files, unread=job.unread)
    statuses = {question.status for question in submission.questions}
    if statuses & _MAY_BE_A_FULL_DISK:
        require_room(SCRATCH_MB)
    if Status.GRADER_ERROR in statuses and not submission.code:  # not just one broken check
        raise JobFailed(submission.problem.removeprefix("The grader failed: "))
    lasting = submission.score is not None or _is_refused(grader, job)
    return Graded(submission, grader.sandbox.description, unchanged and lasting)


_edition = cache(store.edition)


def _is_refused(grader: Grader, job: Job) -> bool:
    """For the files themselves, and not for want of Octave."""
    try:
        program_in(job.files, grader.suite)
    except InputError:
        return True
    return False


def main() -> None:
    """Answers a Setup, and then each `(job, arguments)` with what it returns or raises."""
    die_with_parent()
    requests, answers = frames.claim_pipes()
    with suppress(EOFError, BrokenPipeError):  # the run is over
        setup: Setup = pickle.loads(frames.read(requests))
        try:
            with loading():
                assignment = load_assignment(setup.assignment, setup.cases)
                sandbox = open_sandbox(assignment, setup.private, confined=setup.confined)
            assignment.check_seconds = setup.check_seconds or assignment.check_seconds
            if setup.is_for_author:
                course = assignment.suite.course
                assignment.suite.course = structs.replace(course, languages=[*LANGUAGES])
        except Exception as error:
            return frames.write(answers, pickle.dumps(_plain(error)))
        with Grader(assignment, sandbox) as grader:
            os.dup2(1, 2)  # to nowhere: a check may print what a student returned
            result: object = None
            while True:
                frames.write(answers, pickle.dumps(result))
                job, arguments = pickle.loads(frames.read(requests))
                try:
                    with time_limit(3 * assignment.check_seconds, "fatal"):
                        result = job(grader, *arguments)
                except Exception as error:
                    result = _plain(error)


def _plain(error: Exception) -> Exception:
    """As one of the three that a pool knows."""
    if isinstance(error, JobFailed | InputError | GraderError):
        return error
    if isinstance(error, OSError):
        return GraderError(cause_of(error))
    return GraderError("".join(traceback.format_exception(error)))
