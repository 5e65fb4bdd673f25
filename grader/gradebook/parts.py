"""One student's points on one question, with the entries and the policy applied."""

from dataclasses import dataclass
from typing import Any

from msgspec import structs

from grader import credit
from grader.feedback import HIDDEN_CHECK, FeedbackPart, Role, failed_checks
from grader.gradebook.entries import Column, Entries, Kind, QuestionPoints, points_of
from grader.gradebook.policy import Policy
from grader.gradebook.rubric import points_left
from grader.results import CheckResult, QuestionResult, RubricItem
from grader.text import listed


@dataclass
class Part:
    question: QuestionPoints
    result: QuestionResult
    automatic: float | None  # None: not graded
    written: float | None  # None: not marked
    adjusted: str = ""  # why the points are not the raw ones, for the student
    comment: str = ""
    items: tuple[RubricItem, ...] = ()

    @property
    def items_add_up(self) -> bool:
        """They do not where a marker has typed other points."""
        return self.written == points_left(self.question.written, self.items)


def entered(entries: Entries, kind: Kind, question: str = "") -> Any:
    entry = entries.get(Column(kind, question))
    return entry and entry.value


def part(result: QuestionResult, entries: Entries, rules: Policy) -> Part:
    question = points_of(result)
    mark = entries.get(Column(Kind.MARK, question.id))
    part = Part(
        question,
        result,
        automatic=result.score if question.automatic else 0,
        written=(mark and mark.value) if question.written else 0,
        comment=entered(entries, Kind.COMMENT, question.id) or "",
        items=mark.items if mark else (),
    )
    if question.id in rules.void:
        part.automatic, part.written, part.items = question.automatic, question.written, ()
        part.adjusted = "This question was voided, and everyone has its points."
        part.result = _with_feedback(result, [])
        return part

    voided = [c for c in result.checks if not c.passed and f"{result.id}/{c.id}" in rules.void]
    keeps = result.keeps | rules.keeps
    if (override := entered(entries, Kind.OVERRIDE, question.id)) is not None:
        part.automatic = override
        part.adjusted = "The instructor set this score, in place of the automatic one."
    elif voided and part.automatic is not None:
        part.automatic = credit.earned(result, keeps, [check.id for check in voided])
        part.adjusted = _voiding(voided)
    elif rules.keeps.keys() & result.mistakes and part.automatic is not None:
        part.automatic = credit.earned(result, keeps)
    if voided:
        result = part.result = _with_feedback(result, _without(voided, result))
    if (voided or part.automatic != result.score) and result.parts:
        feedback = [piece for piece in result.parts if piece.role is not Role.CREDIT]
        feedback += [] if part.adjusted else credit.explanation(result, keeps)
        part.result = _with_feedback(result, feedback)
    return part


def _voiding(voided: list[CheckResult]) -> str:
    names = listed([HIDDEN_CHECK.lower() if c.hidden else f'"{c.title}"' for c in voided])
    checks, count = ("checks were", "count") if voided[1:] else ("check was", "counts")
    return f"{len(voided)} {checks} voided, and {count} as passed: {names}."


def _without(voided: list[CheckResult], result: QuestionResult) -> list[FeedbackPart]:
    """The feedback, with only the checks that count in its list of those that failed."""
    if not (left := [c for c in result.checks if not c.passed and c not in voided]):
        return []
    parts = result.feedback_parts
    if not (listing := [n for n, piece in enumerate(parts) if piece.role is Role.CHECK]):
        return parts
    titles = [check.title for check in left if not check.hidden]
    shorter = failed_checks(titles, len(left) - len(titles), len(result.checks))
    return [*parts[: listing[0] - 1], *shorter, *parts[listing[-1] + 1 :]]


def _with_feedback(result: QuestionResult, parts: list[FeedbackPart]) -> QuestionResult:
    if parts:
        return structs.replace(result, parts=parts)
    return structs.replace(result, parts=[], feedback="", line=0, suspect=None)
