"""An assignment's grades, as records: stored raw scores, with the marks and the policy applied."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from grader.gradebook.entries import EXCUSED, Column, Entries, Kind, QuestionPoints, maximum
from grader.gradebook.marks import Marks
from grader.gradebook.parts import Part, entered
from grader.gradebook.policy import Lateness, Policy
from grader.results import Results, Submission


class State(StrEnum):
    FINAL = "final"
    PENDING = "pending"  # a written answer, other than a bonus, has no mark yet
    RECHECK = "recheck"  # something changed after an entry was made
    NOT_GRADED = "not graded"
    EXCUSED = "excused"
    MISSING = "missing"  # no hand-in; known only to a term
    WITHHELD = "withheld"  # the sheets or the policy have an error


@dataclass
class Grade:
    submission: Submission
    parts: list[Part]
    hand_in: str  # its tag
    entries: Entries  # those that count
    outdated: dict[Column, str]  # those that need another look, and why
    state: State = State.FINAL
    lateness: Lateness | None = None
    late_untimed: bool = False  # the platform says that it is late, and not by how much
    extended_to: datetime | None = None
    attention: list[str] = field(default_factory=list)  # for the instructor alone

    @property
    def student(self) -> str:
        return self.submission.student

    @property
    def maximum(self) -> float:
        return maximum([part.question for part in self.parts])

    @property
    def comment(self) -> str:
        return entered(self.entries, Kind.COMMENT) or ""

    @property
    def roster_id(self) -> str:
        return entered(self.entries, Kind.ROSTER_ID) or ""

    @property
    def is_excused(self) -> bool:
        return bool(entered(self.entries, Kind.TOTAL) == EXCUSED)

    @property
    def set_total(self) -> float | None:
        """The instructor's last word."""
        return None if self.is_excused else entered(self.entries, Kind.TOTAL)

    @property
    def needs_marks(self) -> bool:
        """Unless it is excused, or its total was set."""
        return entered(self.entries, Kind.TOTAL) is None

    @property
    def awaits_marks(self) -> bool:
        return self.needs_marks and self.written is None

    @property
    def is_late(self) -> bool:
        return bool(self.lateness or self.late_untimed)

    @property
    def automatic(self) -> float | None:
        """Without bonus, as `written` is."""
        return sum_of([part.automatic for part in self.parts if not part.question.bonus])

    @property
    def written(self) -> float | None:
        return sum_of([part.written for part in self.parts if not part.question.bonus])

    @property
    def bonus(self) -> float | None:
        """A bonus question may be skipped, so one with no mark gives nothing."""
        parts = [part for part in self.parts if part.question.bonus]
        return sum_of([*(part.automatic for part in parts), *(part.written or 0 for part in parts)])

    @property
    def earned(self) -> float:
        """The points given so far, before any late penalty."""
        return round(sum((p.automatic or 0) + (p.written or 0) for p in self.parts), 6)

    @property
    def penalty(self) -> float:
        if self.lateness is None or self.set_total is not None:
            return 0
        return self.earned - self.lateness.tier.apply(self.earned, self.maximum)

    @property
    def total(self) -> float | None:
        """Only a final grade has one, so that nothing unfinished is exported as a low score."""
        if self.state is not State.FINAL:
            return None
        return self.earned - self.penalty if self.set_total is None else self.set_total


@dataclass
class Assessment:
    results: Results
    questions: list[QuestionPoints]
    grades: list[Grade]
    policy: Policy | None  # None where it cannot be read
    marks: Marks
    notices: list[str]  # about the whole class, for the instructor
    error: str = ""  # why every total is withheld

    @property
    def maximum(self) -> float:
        return maximum(self.questions)


def sum_of(values: list[float | None]) -> float | None:
    """None if any of them is."""
    return None if None in values else round(sum(value or 0 for value in values), 6)
