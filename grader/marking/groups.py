"""The students who lost points on an automatic question, in groups that one decision suits."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from grader.gradebook import parts
from grader.gradebook.assessing import Assessor
from grader.gradebook.decisions import Decision
from grader.gradebook.entries import Column, Kind, QuestionPoints
from grader.gradebook.grades import Grade
from grader.gradebook.parts import Part
from grader.results import QuestionResult, Status

LINES_SHOWN = 60


@dataclass
class Member:
    grade: Grade
    raw: Part  # as it would be with no override
    decision: tuple[float | None, str]  # the points that count, if any were set, and the comment
    doubt: str


@dataclass
class Group:
    members: list[Member]

    @cached_property
    def decision(self) -> tuple[float | None, str]:
        """The one that most of them have. Each other is somebody's own, and is left alone."""
        given = Counter(m.decision for m in self.members if m.decision != (None, ""))
        shared = [d for d, n in given.most_common(1) if n > 1 or len(self.members) == 1]
        return shared[0] if shared else (None, "")

    def includes(self, member: Member) -> bool:
        return member.decision in (self.decision, (None, ""))

    @property
    def apart(self) -> int:
        return sum(not self.includes(member) for member in self.members)

    @property
    def decided(self) -> int:
        return sum(m.decision != (None, "") and not m.doubt for m in self.members)

    @property
    def code(self) -> str:
        """The first member's function."""
        first = self.members[0]
        result = first.raw.result
        lines = first.grade.submission.code.get(result.file, "").split("\n")
        text = "\n".join(lines[result.line - 1 :][:LINES_SHOWN])
        return re.split(r"\n(?=(?:def|class|function)\b)", text)[0].rstrip()


def groups(assessor: Assessor, question: QuestionPoints) -> list[Group]:
    """Largest first. Those in a group have the same score too, so no decision evens out two."""
    column, index = Column(Kind.OVERRIDE, question.id), assessor.questions.index(question)
    found = defaultdict(list)
    for student, submission in assessor.submissions.items():
        result, grade = submission.questions[index], assessor.grade(student)
        if result.score == question.automatic and column not in grade.entries:
            continue
        raw = parts.part(result, {}, assessor.policy)
        points = parts.entered(grade.entries, *column)
        comment = Decision.of(assessor.content(student, column)).comment
        member = Member(grade, raw, (points, comment), grade.outdated.get(column, ""))
        found[_cause(result) or student, raw.automatic].append(member)
    return [Group(members) for members in sorted(found.values(), key=len, reverse=True)]


def _cause(result: QuestionResult) -> tuple[str, ...]:
    """Empty where nothing shows it to be the same as anybody else's."""
    if result.status is Status.MISSING and not result.score:
        return (result.status,)
    return tuple(
        filter(None, [*result.mistakes, result.mend.tag if result.mend else result.pattern])
    )
