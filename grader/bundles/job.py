"""What a platform runs: one hand-in, graded from an unpacked bundle within the job's limits."""

import sys
import time
from pathlib import Path

from msgspec import Struct, json, structs

from grader import intake
from grader.assignment.loaded import load_assignment
from grader.assignment.suite import FILE
from grader.errors import GraderError, InputError
from grader.files import publish
from grader.reports import text
from grader.reports.platforms import Visibility, autolab_log, gradescope_results
from grader.results import Status, Submission
from grader.sandbox.file_modes import closed_to_others
from grader.sandbox.launch import Limits
from grader.scoring.grader import Grader, open_sandbox, ungraded
from grader.startup import loading

ASSIGNMENT, TERMS = "assignment", "job.json"
# For the grader with its cases, the sandbox's server, and the interpreter that runs student code.
RESERVED_MB = 512
# Tango keeps a second copy of the job's files here, and student code shares our user.
_MOUNT = Path("/home/mount")
_TOP = Path("/autograder")


class Terms(Struct, frozen=True):
    """What the assignment's settings on the platform say."""

    seconds: int
    memory_mb: int | None = None
    visibility: Visibility = "visible"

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
    assignment = load_assignment(folder, folder / FILE)
    suite, wanted = assignment.suite, assignment.suite.config.limits
    try:
        files, unread = intake.one(handin).contents()
    except InputError as error:
        return ungraded(suite, Status.NOT_GRADED, str(error))
    try:
        with loading():
            sandbox = open_sandbox(assignment, [folder, *private])
    except (GraderError, InputError) as error:
        cause = str(error).partition("\n")[0]  # the rest is advice for someone at a terminal
        problem = f"The grader failed: {cause} Tell the course staff."
        return ungraded(suite, Status.GRADER_ERROR, problem)
    limits = terms.fitted(wanted)
    with Grader(assignment, sandbox, limits, started + terms.last_call(wanted)) as grader:
        return grader.grade(files, unread=unread)


def on_autolab(bundle: Path, handin: Path) -> None:
    print(autolab_log(grade(bundle, handin, private=[Path.cwd(), _MOUNT])), end="")


def on_gradescope() -> None:
    """As root, in /autograder."""
    source, results = _TOP / "source", _TOP / "results"
    with closed_to_others(_TOP):
        submission = grade(source, _TOP / "submission", private=[_TOP, source, results])
    print(text.feedback(submission))  # for staff
    report = gradescope_results(submission, terms_of(source).visibility)
    publish(results / "results.json", report)


if __name__ == "__main__":
    on_autolab(*map(Path, sys.argv[2:])) if sys.argv[1] == "autolab" else on_gradescope()
