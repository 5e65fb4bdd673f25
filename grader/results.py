"""What grading found, as plain records. Every report is a function of these."""

from datetime import datetime
from enum import StrEnum
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.errors import InputError
from grader.feedback import FeedbackPart, Role
from grader.files import write_atomically

FORMAT = 1
OTHER_FILES = ".files"  # in the results folder, each under its hash


class Status(StrEnum):
    PASSED = "passed"
    WRONG = "wrong"
    RAISED = "raised"
    CRASHED = "crashed"
    OUT_OF_TIME = "out-of-time"
    OUT_OF_MEMORY = "out-of-memory"
    MISSING = "missing"
    MANUAL = "manual"  # nothing automatic to grade
    GRADER_ERROR = "grader-error"
    NOT_GRADED = "not-graded"  # refused, or not finished: Submission.problem says why


class CheckResult(Struct):
    id: str
    title: str
    points: float  # its share of the question's automatic points
    passed: bool
    hidden: bool = False  # students may see its verdict and nothing else, not even its title


class Suspect(Struct, frozen=True):
    """A line at which one small edit makes the checks pass."""

    file: str
    line: int


class Mend(Struct, frozen=True):
    """That edit. It is for staff alone, since it may give the answer away."""

    function: str
    before: str  # the lines that change
    after: str
    tag: str  # equal for students who need the same edit, whatever they call their variables
    shared_with: list[str] = []  # the other questions that this very edit mends

    def lines(self) -> list[str]:
        """As in a diff."""
        sides = ("-", self.before), ("+", self.after)
        return [f"{sign} {line}" for sign, text in sides for line in text.splitlines()]


class QuestionResult(Struct, kw_only=True):
    id: str
    title: str
    score: float | None  # None where it could not be graded: never a zero
    max_score: float
    status: Status
    mistakes: list[str] = []
    keeps: dict[str, float] = {}  # by mistake, the least share of the points that it leaves
    covers: dict[str, list[str]] = {}  # by mistake, the checks that the share is of, if not all
    feedback: str = ""  # plain text, safe to show to this student
    parts: list[FeedbackPart] = []  # the same, piece by piece
    manual_points: float = 0
    bonus: bool = False
    checks: list[CheckResult] = []
    pattern: str = ""  # equal for students whose unnamed wrong answers are the same
    function: str = ""  # the one at fault,
    file: str = ""  # and where it is defined
    line: int = 0
    suspect: Suspect | None = None
    mend: Mend | None = None

    @property
    def is_fine(self) -> bool:
        return self.status in (Status.PASSED, Status.MANUAL)

    @property
    def feedback_parts(self) -> list[FeedbackPart]:
        """Stored results may hold only the text."""
        return self.parts or [FeedbackPart(Role.VERBATIM, self.feedback)] * bool(self.feedback)


class Origin(Struct, kw_only=True):
    """Whose hand-in this is, and what the platform says about it."""

    student: str  # unique in the class
    name: str = ""
    platform: str = ""  # as `grader grade --from` names it; empty for a folder
    # Any of: email, sid, username, canvas_id, brightspace_id, moodle_id. The last two may be a
    # group's, and the download does not say so.
    ids: dict[str, str] = {}
    submitted_at: datetime | None = None  # naive where the platform gives no zone
    late: bool = False  # the platform's own flag
    attempt: str = ""  # on Canvas, the number of one of their files
    group: str = ""  # only a roster gives it


class Submission(Struct, kw_only=True):
    student: str = ""
    score: float | None  # raw automatic points, bonus included; None unless wholly graded
    max_score: float  # without bonus questions
    questions: list[QuestionResult]
    origin: Origin = msgspec.field(default_factory=lambda: Origin(student=""))
    problem: str = ""  # why the score is None
    notes: list[str] = []  # for the student: files passed over, top-level code that failed
    notices: list[str] = []  # those notes that staff see too: misnamed code, data not passed on
    code: dict[str, str] = {}  # the graded files, by path
    writeups: list[str] = []  # copies, as paths relative to the results folder
    writeup_hashes: list[str] = []  # SHA-256 of each as handed in; older results have none
    other_files: dict[str, str] = {}  # the rest, by path, with its SHA-256 unless it is too large

    @property
    def automatic(self) -> float | None:
        """The score without bonus."""
        counted = sum(question.score or 0 for question in self.questions if not question.bonus)
        return None if self.score is None else round(counted, 6)

    @property
    def bonus(self) -> float | None:
        counted = sum(question.score or 0 for question in self.questions if question.bonus)
        return None if self.score is None else round(counted, 6)

    def reaches(self, percent: float) -> bool:
        """Bonus points count on neither side, and work that was not graded reaches nothing."""
        if self.automatic is None:
            return False
        if not self.max_score:  # there is no share to take
            return not percent or all(question.is_fine for question in self.questions)
        return round(100 * self.automatic / self.max_score, 6) >= percent


class RubricItem(Struct, frozen=True, forbid_unknown_fields=True):
    question: str
    deduct: float  # from its written points
    comment: str


class FullAnswer(Struct, forbid_unknown_fields=True):
    """What a marker looks for. No student sees it."""

    question: str
    text: str


class Rubric(Struct, forbid_unknown_fields=True):
    answers: list[FullAnswer] = msgspec.field(default=[], name="answer")
    items: list[RubricItem] = msgspec.field(default=[], name="item")


class Results(Struct, kw_only=True):
    format: int = FORMAT
    assignment: str
    title: str
    fingerprint: str  # of the frozen cases
    data: str = ""  # which data the cases were drawn from, in words
    confinement: str
    hints: dict[str, str] = {}  # by mistake id
    strays: list[str] = []  # files in the class that belong to nobody
    rubric: Rubric = msgspec.field(default_factory=Rubric)  # as the assignment supplies it
    submissions: list[Submission]


def save(results: Results, folder: Path) -> None:
    write_atomically(folder / "results.json", msgspec.json.format(msgspec.json.encode(results)))


def load(folder: Path) -> Results:
    class Header(Struct):
        format: int

    path = folder / "results.json"
    try:
        content = path.read_bytes()
        if (found := msgspec.json.decode(content, type=Header).format) != FORMAT:
            raise InputError(f"{path} has format {found}. Upgrade mlgrader to read it.")
        return msgspec.json.decode(content, type=Results)
    except FileNotFoundError:
        raise InputError(f"{folder} holds no results.json. Run `grader grade` first.") from None
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None
