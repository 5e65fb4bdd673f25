"""What staff can enter for a student, in a sheet or in the browser, and what its text means."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from grader.gradebook import cells, durations
from grader.gradebook.policy import Policy
from grader.results import QuestionResult, Results, RubricItem

EXCUSED = "excused"


@dataclass(frozen=True)
class QuestionPoints:
    id: str
    title: str
    automatic: float
    written: float
    bonus: bool


def points_of(q: QuestionResult) -> QuestionPoints:
    return QuestionPoints(q.id, q.title, q.max_score, q.manual_points, q.bonus)


def questions_of(results: Results) -> list[QuestionPoints]:
    """Every submission has them all, even one that was refused."""
    return [points_of(q) for submission in results.submissions[:1] for q in submission.questions]


def maximum(questions: list[QuestionPoints], *, bonus: bool = False) -> float:
    return sum(q.automatic + q.written for q in questions if bonus or not q.bonus)


class Kind(StrEnum):
    MARK = "mark"
    OVERRIDE = "override"
    COMMENT = "comment"
    SUBMITTED = "submitted"
    EXTENSION = "extension"
    TOTAL = "total override"
    ROSTER_ID = "roster id"


class Column(NamedTuple):
    kind: Kind
    question: str = ""

    def __str__(self) -> str:
        return f"{self.question} {self.kind}".strip()


class Entry(NamedTuple):
    value: Any  # what `Parser.value` makes of its kind of column
    text: str  # as it was typed
    where: str  # a row of a sheet, or who entered it and when
    hand_in: str  # the tag of the hand-in that it was made for, if that is known
    in_browser: bool = False
    doubt: str = ""  # why it may not hold any longer, though the hand-in is the same
    items: tuple[RubricItem, ...] = ()


Entries = dict[Column, Entry]


class Parser:
    def __init__(self, questions: list[QuestionPoints], policy: Policy) -> None:
        self.questions = {question.id: question for question in questions}
        self._policy = policy

    def most(self, column: Column) -> float:
        """The points that a mark or an override is out of. Nothing, if the question has gone."""
        if not (question := self.questions.get(column.question)):
            return 0
        return question.written if column.kind is Kind.MARK else question.automatic

    def value(self, column: Column, text: str) -> Any:
        """Raises ValueError, with the rest of a sentence that begins with the text."""
        match column.kind:
            case Kind.MARK | Kind.OVERRIDE:
                return cells.score(text, self.most(column))
            case Kind.TOTAL if text.lower() in (EXCUSED, "ex"):
                return EXCUSED
            case Kind.TOTAL:
                return cells.score(text, maximum(list(self.questions.values()), bonus=True))
            case Kind.SUBMITTED:
                return cells.moment(text, self._policy.zone, self._policy.dates)
            case Kind.EXTENSION:
                return durations.parse(text) or self._new_due(text)
            case Kind.COMMENT | Kind.ROSTER_ID:
                return text

    def _new_due(self, text: str) -> object:
        if not re.search(r"\d\D+\d", text):
            raise ValueError(f"is not like 1 week, 2 days, 36 hours, 30 min or {cells.EXAMPLE}")
        policy = self._policy
        due = cells.deadline(text, policy.zone, policy.dates, whole_day=True)
        local = due.replace(tzinfo=due.tzinfo or policy.zone)
        if policy.due and local < policy.due.replace(second=0, microsecond=0):
            raise ValueError("is before the due time")
        return due
