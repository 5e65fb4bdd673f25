"""Grading one hand-in on a platform, from an unpacked bundle, within the platform's limits."""

import time
from pathlib import Path

from msgspec import Struct, json, structs

from grader import intake
from grader.assignment.suite import FILE, Suite
from grader.checking import grading
from grader.checking.deadline import grade_before
from grader.checking.exam import open_exam
from grader.errors import GraderError, InputError
from grader.reports.gradescope import Visibility
from grader.results import Origin, Status, Submission
from grader.sandbox.launch import Limits

ASSIGNMENT, TERMS = "assignment", "job.json"
# For the grader with its cases, the sandbox's server, and the interpreter that runs student code.
RESERVED_MB = 512


class Terms(Struct, frozen=True, kw_only=True):
    """What the assignment's settings on the platform say."""

    seconds: int
    memory_mb: int | None = None
    visibility: Visibility = Visibility.VISIBLE

    @property
    def killed_after(self) -> int:
        """Our own end to a job that is stuck, in time to report it."""
        return int(self.seconds * 0.9)

    def last_call(self, limits: Limits) -> float:
        """Leaves time for that call, on half a core, and for judging the answers."""
        return self.seconds * 0.75 - 2 * limits.call_seconds

    def fitted(self, limits: Limits) -> Limits:
        """A memory hog must meet our limit first: the platform's would end the whole job."""
        if self.memory_mb is None:
            return limits
        room = self.memory_mb - RESERVED_MB
        return structs.replace(limits, memory_mb=min(limits.memory_mb, room))


def terms_of(bundle: Path) -> Terms:
    return json.decode((bundle / TERMS).read_bytes(), type=Terms)


def grade(bundle: Path, handin: Path, private: list[Path]) -> Submission:
    """`private` is what the platform keeps beside the bundle, which students must not read."""
    started = time.monotonic()
    terms, folder = terms_of(bundle), (bundle / ASSIGNMENT).resolve()
    exam = open_exam(folder, folder / FILE)
    suite, origin = exam.suite, Origin(student="")
    wanted = suite.config.limits
    suite.config.limits = terms.fitted(wanted)
    try:
        files = intake.one(handin).read()
    except InputError as error:
        return grading.ungraded(suite, origin, Status.NOT_GRADED, str(error))
    try:
        sandbox = grading.confined(suite.config.packages, [folder, *private])
    except (GraderError, InputError) as error:
        return _failed(suite, origin, error)
    with sandbox:
        submission = grade_before(started + terms.last_call(wanted), exam, sandbox, origin, files)
    starved = any(question.status is Status.OUT_OF_MEMORY for question in submission.questions)
    if starved and suite.config.limits != wanted:
        submission.notes.append(
            f"This platform has less memory than the {wanted.memory_mb} MB that the assignment "
            "allows. If your code needs no more than that, ask the course staff to grade it again."
        )
    return submission


def _failed(suite: Suite, origin: Origin, error: Exception) -> Submission:
    cause = str(error).partition("\n")[0]  # the rest is advice for someone at a terminal
    problem = f"The grader failed: {cause} Tell the course staff."
    return grading.ungraded(suite, origin, Status.GRADER_ERROR, problem)
