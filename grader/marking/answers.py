"""One written question across the class: how far it has got, and whose answer comes next."""

import time
from collections import Counter

from grader.gradebook.assessing import Assessor
from grader.gradebook.entries import Column, Kind, QuestionPoints
from grader.gradebook.grades import Grade
from grader.gradebook.parts import Part
from grader.results import RubricItem

HELD_SECONDS = 600


class WrittenAnswers:
    def __init__(self, assessor: Assessor, question: QuestionPoints) -> None:
        self.question, self.column = question, Column(Kind.MARK, question.id)
        self._index = assessor.questions.index(question)
        self.grades = {student: assessor.grade(student) for student in assessor.submissions}
        self.unmarked = {student for student, grade in self.grades.items() if self._waits(grade)}

    @property
    def marked(self) -> int:
        return len(self.grades) - len(self.unmarked)

    def part(self, grade: Grade) -> Part:
        return grade.parts[self._index]

    def uses(self) -> Counter[RubricItem]:
        return Counter(item for grade in self.grades.values() for item in self.part(grade).items)

    def after(self, student: str | None) -> list[str]:
        """The others, going round the class from this one."""
        students = list(self.grades)
        if student is None:
            return students
        position = students.index(student)
        return students[position + 1 :] + students[:position]

    def _waits(self, grade: Grade) -> bool:
        if self.part(grade).written is None:
            return grade.needs_marks
        return self.column in grade.outdated and not grade.is_excused


class Turns:
    """Each marker holds the answer that they have open and their next, and others pass those by."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[str, list[str], float]] = {}  # by marker

    def next(self, marker: str, answers: WrittenAnswers, after: str | None) -> str | None:
        taken = {s for students in self._others(marker, answers).values() for s in students}
        waiting = [student for student in answers.after(after) if student in answers.unmarked]
        return min(waiting, key=lambda student: student in taken, default=None)

    def open(
        self, marker: str, answers: WrittenAnswers, student: str
    ) -> tuple[str | None, list[str]]:
        """Gives the marker's next student, and who else has this one open."""
        upcoming = self.next(marker, answers, student)
        self._held[marker] = answers.question.id, [student, upcoming or student], time.monotonic()
        others = self._others(marker, answers)
        return upcoming, [other for other, students in others.items() if students[0] == student]

    def _others(self, marker: str, answers: WrittenAnswers) -> dict[str, list[str]]:
        recent = time.monotonic() - HELD_SECONDS
        return {
            other: students
            for other, (question, students, since) in self._held.items()
            if other != marker and question == answers.question.id and since > recent
        }
