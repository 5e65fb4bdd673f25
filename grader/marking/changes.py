"""What a marker can change. Each method is one step in the journal, or raises InputError."""

import secrets
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from grader.errors import InputError
from grader.gradebook import rubric
from grader.gradebook.assessing import CHANGED, Assessor
from grader.gradebook.decisions import Decision
from grader.gradebook.entries import Column, Kind, QuestionPoints
from grader.gradebook.grades import Grade
from grader.gradebook.journal import Cell, Content
from grader.results import RubricItem
from grader.text import counted, points, shortened

NO_HAND_IN = "none"  # a tag that fits no hand-in, so that one which comes later is looked at


class Changes:
    """`seen` is how many steps the journal had when the marker's page was made."""

    def __init__(self, assessor: Assessor, marker: str, seen: int) -> None:
        self._assessor, self._marker, self._seen = assessor, marker, seen

    def toggle(self, grade: Grade, question: QuestionPoints, id: str) -> None:
        """Give the student a rubric item, or take it off them."""
        if not (item := self._assessor.rubric.items(question).get(id)):
            raise InputError("That item has been taken out of the rubric.")
        mark = _toggled(self._mark(grade, question), id)
        what = f"{'gave' if id in mark.items else 'took off'} {_quoted(item.comment)}"
        self._save_mark(grade, question, mark, what)

    def set_points(self, grade: Grade, question: QuestionPoints, text: str) -> None:
        given = self._value(Column(Kind.MARK, question.id), text)
        mark = self._mark(grade, question)
        if given is not None:  # "Right" and "No answer" would contradict other points
            mark = replace(mark, items=_deductions(mark))
        what = "cleared the points" if given is None else f"gave {points(given)}"
        self._save_mark(grade, question, replace(mark, points=given), what)

    def set_comment(self, grade: Grade, question: QuestionPoints, text: str) -> None:
        """It confirms no points that need another look."""
        column = Column(Kind.MARK, question.id)
        old = self._assessor.content(grade.student, column)
        mark = replace(Decision.of(old), comment=text)
        content = mark.content(old.hand_in if mark.has_points else grade.hand_in)
        what = f"commented {_quoted(text)}" if text else "cleared the comment"
        self._save(
            f"{grade.student}, {question.id}: {what}", {Cell(grade.student, *column): content}
        )

    def add_item(self, grade: Grade, question: QuestionPoints, deduct: str, comment: str) -> None:
        """The student whose answer called for it gets it."""
        id, item = secrets.token_hex(4), self._item(question, deduct, comment)
        mark = _toggled(self._mark(grade, question), id)
        what = f"added and gave {_quoted(comment)}"
        added = {rubric.cell(question.id, id): rubric.content(item)}
        self._save_mark(grade, question, mark, what, added)

    def change_item(self, question: QuestionPoints, id: str, deduct: str, comment: str) -> None:
        self._old_item(question, id)
        item = self._item(question, deduct, comment)
        what = f"{question.id} rubric: changed an item to -{points(item.deduct)} {_quoted(comment)}"
        self._save(what, {rubric.cell(question.id, id): rubric.content(item)})

    def remove_item(self, question: QuestionPoints, id: str) -> None:
        what = f"{question.id} rubric: removed {_quoted(self._old_item(question, id).comment)}"
        self._save(what, {rubric.cell(question.id, id): Content()})

    def override(
        self, grades: list[Grade], question: QuestionPoints, text: str, comment: str
    ) -> None:
        if not grades:
            raise InputError("No student is ticked.")
        column = Column(Kind.OVERRIDE, question.id)
        given = self._value(column, text)
        changes = {}
        for grade in grades:
            changes[Cell(grade.student, *column)] = _override(grade, question, given, comment)
        who = counted(len(grades), "student") if grades[1:] else grades[0].student
        done = ["" if given is None else points(given), comment and _quoted(comment)]
        self._save(f"{who}, {column}: {', '.join(filter(None, done)) or 'cleared'}", changes)

    def give_zero(self, grade: Grade) -> None:
        """For each question that has no automatic score, as where only a write-up came."""
        changes = {}
        for question in (part.question for part in grade.parts if part.automatic is None):
            column = Column(Kind.OVERRIDE, question.id)
            comment = self._assessor.decision(grade.student, column).comment
            changes[Cell(grade.student, *column)] = _override(grade, question, 0, comment)
        self._save(f"{grade.student}: gave 0 for what was not graded", changes)

    def enter(self, student: str, kind: Kind, text: str) -> None:
        """An entry about the whole assignment. The student need not have handed anything in."""
        self._value(Column(kind), text)
        has_hand_in = student in self._assessor.submissions
        tag = self._assessor.grade(student).hand_in if has_hand_in else NO_HAND_IN
        what = f"{student}, {kind}: {_quoted(text) if text else 'cleared'}"
        self._save(what, {Cell(student, kind): Content(text, tag) if text else Content()})

    def keep(self, grade: Grade, column: Column) -> None:
        """Confirm an entry that needed another look, whether it is the browser's or a sheet's."""
        if not (entry := grade.entries.get(column)):
            raise InputError("That entry has been cleared since.")
        if not column.question:
            return self.enter(grade.student, column.kind, entry.text)
        question = self._assessor.parser.questions[column.question]
        if column.kind is Kind.OVERRIDE:
            text = "" if entry.value is None else points(entry.value)
            return self.override(
                [grade], question, text, self._assessor.decision(grade.student, column).comment
            )
        mark = self._in_rubric(self._assessor.decision(grade.student, column), question)
        if mark.points is not None or not mark.items:
            mark = replace(mark, points=entry.value)
        return self._save_mark(grade, question, mark, f"kept {entry.text}")

    def _mark(self, grade: Grade, question: QuestionPoints) -> Decision:
        """What a change starts from. The items for an earlier hand-in say nothing of this one."""
        column = Column(Kind.MARK, question.id)
        mark = self._in_rubric(self._assessor.decision(grade.student, column), question)
        return replace(mark, items=()) if grade.outdated.get(column) == CHANGED else mark

    def _in_rubric(self, mark: Decision, question: QuestionPoints) -> Decision:
        known = self._assessor.rubric.items(question)
        return replace(mark, items=tuple(id for id in mark.items if id in known))

    def _value(self, column: Column, text: str) -> Any:
        """As a sheet's cell is read. None where nothing was typed."""
        try:
            return self._assessor.parser.value(column, text) if text else None
        except ValueError as error:
            raise InputError(f"{_quoted(text)} {error}.") from None

    def _item(self, question: QuestionPoints, deduct: str, comment: str) -> RubricItem:
        """The rubric shows a deduction as -1, so that is what some will type."""
        taken = self._value(Column(Kind.MARK, question.id), deduct.removeprefix("-"))
        if taken is None or not comment:
            raise InputError("An item needs the points to take off, which may be 0, and a comment.")
        return RubricItem(question.id, taken, comment)

    def _old_item(self, question: QuestionPoints, id: str) -> RubricItem:
        self._copy_rubric(question)
        if not (item := self._assessor.rubric.own(question.id).get(id)):
            raise InputError("That item has been taken out of the rubric.")
        return item

    def _copy_rubric(self, question: QuestionPoints) -> None:
        if items := self._assessor.rubric.not_copied(question.id):
            copies = {rubric.cell(question.id, id): rubric.content(i) for id, i in items.items()}
            self._assessor.journal.save("", f"copied from {rubric.FILE}", copies, self._seen)
            self._assessor.refresh()

    def _save_mark(
        self,
        grade: Grade,
        question: QuestionPoints,
        mark: Decision,
        what: str,
        also: Mapping[Cell, Content] = {},
    ) -> None:
        self._copy_rubric(question)
        changes = {Cell(grade.student, Kind.MARK, question.id): mark.content(grade.hand_in), **also}
        self._save(f"{grade.student}, {question.id}: {what}", changes)

    def _save(self, what: str, changes: Mapping[Cell, Content]) -> None:
        if new := {cell: c for cell, c in changes.items() if c != self._now(cell)}:
            self._assessor.journal.save(self._marker, what, new, self._seen)

    def _now(self, cell: Cell) -> Content:
        if cell.student not in self._assessor.submissions:
            return self._assessor.journal.content(cell)
        return self._assessor.content(cell.student, Column(Kind(cell.kind), cell.question))


def _toggled(mark: Decision, id: str) -> Decision:
    """The two built-in items stand alone, and any item ends what was typed as the points."""
    if id in mark.items:
        items = tuple(other for other in mark.items if other != id)
    else:
        items = (id,) if id in (rubric.RIGHT, rubric.NO_ANSWER) else (*_deductions(mark), id)
    return replace(mark, items=items, points=None)


def _deductions(mark: Decision) -> tuple[str, ...]:
    return tuple(id for id in mark.items if id not in (rubric.RIGHT, rubric.NO_ANSWER))


def _override(grade: Grade, question: QuestionPoints, given: float | None, comment: str) -> Content:
    raw = next(result.score for result in grade.submission.questions if result.id == question.id)
    return Decision((), given, comment, raw).content(grade.hand_in)


def _quoted(text: str) -> str:
    return f'"{shortened(text, 70)}"'
