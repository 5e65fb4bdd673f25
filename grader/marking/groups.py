"""The students who lost points on an automatic question, in groups that one decision suits."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from grader.gradebook import parts
from grader.gradebook.assessing import Assessor
from grader.gradebook.entries import Column, Kind, QuestionPoints
from grader.gradebook.grades import Grade
from grader.gradebook.parts import Part
from grader.results import QuestionResult, Status

LINES_SHOWN = 60


@dataclass
class ReviewGroup:
    """They have the same cause, score and decision, so a change does the same to each."""

    raw: Part  # the first member's, as it would be with no override
    points: float | None  # that were set
    comment: str
    doubt: str  # why that needs another look
    is_from_sheet: bool
    members: list[Grade] = field(default_factory=list)

    @property
    def is_decided(self) -> bool:
        return (self.points is not None or bool(self.comment)) and not self.doubt

    @property
    def code(self) -> str:
        """The first member's function."""
        result = self.raw.result
        lines = self.members[0].submission.code.get(result.file, "").split("\n")
        text = "\n".join(lines[result.line - 1 :][:LINES_SHOWN])
        return re.split(r"\n(?=(?:def|class|function)\b)", text)[0].rstrip()


def groups(assessor: Assessor, question: QuestionPoints) -> list[ReviewGroup]:
    """The commonest cause first, so that no decision moves a group down the page."""
    column, index = Column(Kind.OVERRIDE, question.id), assessor.questions.index(question)
    by_cause = defaultdict[object, dict[object, ReviewGroup]](dict)
    for student, submission in assessor.submissions.items():
        result, grade = submission.questions[index], assessor.grade(student)
        if result.score == question.automatic and column not in grade.entries:
            continue
        raw = parts.part(result, {}, assessor.policy)
        decision = (
            parts.entered(grade.entries, *column),
            assessor.decision(student, column).comment,
            grade.outdated.get(column, ""),
            column in grade.entries and not grade.entries[column].in_browser,
        )
        alike = by_cause[_cause(result) or student, raw.automatic]
        alike.setdefault(decision, ReviewGroup(raw, *decision)).members.append(grade)
    causes = [sorted(alike.values(), key=lambda g: -len(g.members)) for alike in by_cause.values()]
    causes.sort(key=lambda alike: -sum(len(group.members) for group in alike))
    return [group for alike in causes for group in alike]


def _cause(result: QuestionResult) -> tuple[str, ...]:
    """Empty where nothing shows it to be the same as anybody else's."""
    if result.status is Status.MISSING and not result.score:
        return (result.status,)
    unnamed = result.mend.tag if result.mend else result.pattern
    return tuple(filter(None, [*result.mistakes, unnamed]))
