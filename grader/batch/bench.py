"""A grading process: an open exam and a proven sandbox, used for one student after another."""

import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from msgspec import msgpack

from grader.assignment.modules import blame
from grader.assignment.patience import TooSlow, cpu_limit
from grader.batch.jobs import Failed, Graded, Halt, Job, Ready, Setup, interpreters
from grader.checking import grading, store
from grader.checking.exam import open_exam
from grader.errors import GraderError, InputError
from grader.results import Origin, Status, Submission
from grader.sandbox import frames
from grader.sandbox.child import die_with_parent
from grader.sandbox.launch import MB, SCRATCH_MB
from grader.sandbox.sandboxes import Unconfined

_MAY_BE_A_FULL_DISK = {Status.RAISED, Status.CRASHED, Status.GRADER_ERROR}


class Bench:
    def __init__(self, setup: Setup) -> None:
        self._folder, self._patience = Path(setup.assignment), setup.patience
        self._exam = open_exam(self._folder, Path(setup.cases))
        # Someone may have edited a check, or upgraded a package, since the run began.
        self._unchanged = store.edition(self._folder) == setup.edition
        packages, private = self._exam.suite.config.packages, list(map(Path, setup.private))
        self._sandbox = grading.confined(packages, private) if setup.confined else Unconfined()

    def grade(self, job: Job) -> Graded | Failed | Halt:
        for name, here in interpreters(job.files).items():
            if here != (wanted := job.interpreters[name]):
                cause = f"{name} is {here} on the worker, and {wanted} where the run began"
                return Failed(cause, retry=False)
        try:
            with cpu_limit(self._patience), _last_resort(2 * self._patience):
                submission = grading.grade(self._exam, self._sandbox, Origin(student=""), job.files)
        except TooSlow as error:
            return Failed(blame(error, self._folder, self._folder), retry=False)
        statuses = {question.status for question in submission.questions}
        if statuses & _MAY_BE_A_FULL_DISK and self._is_short_of_room():
            return Halt(
                f"the disk for temporary files has less than {SCRATCH_MB} MB free. Make room, or "
                "set TMPDIR, and the same command carries on."
            )
        if Status.GRADER_ERROR in statuses and not submission.code:  # not just one broken check
            return Failed(submission.problem.removeprefix("The grader failed: "))
        lasting = self._unchanged and self._is_lasting(submission, job)
        return Graded(submission, self._sandbox.description, lasting)

    def _is_short_of_room(self) -> bool:
        return shutil.disk_usage(tempfile.gettempdir()).free < SCRATCH_MB * MB

    def _is_lasting(self, submission: Submission, job: Job) -> bool:
        """A score is. So is a refusal of the files themselves, unlike one for want of Octave."""
        if submission.score is None:
            try:
                grading.program_in(job.files, self._exam.suite)
            except InputError:
                return True
        return submission.score is not None

    def close(self) -> None:
        self._sandbox.close()


@contextmanager
def _last_resort(cpu_seconds: float) -> Iterator[None]:
    """Ends this process, since no exception gets out of a loop in C or under a bare except."""
    if sys.platform == "win32":
        yield
        return
    signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def main() -> None:
    """Answers a Setup, and then each Job."""
    die_with_parent()
    requests, answers = frames.claim_pipes()
    with suppress(EOFError, BrokenPipeError):  # the run is over
        try:
            bench = Bench(msgpack.decode(frames.read(requests), type=Setup))
        except (InputError, GraderError, OSError) as error:
            frames.write(answers, msgpack.encode(Halt(str(error), isinstance(error, InputError))))
            return
        with closing(bench):
            os.dup2(1, 2)  # to nowhere: a check may print what a student returned
            frames.write(answers, msgpack.encode(Ready()))
            while True:
                job = msgpack.decode(frames.read(requests), type=Job)
                frames.write(answers, msgpack.encode(bench.grade(job)))
