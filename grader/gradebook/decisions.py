"""What the journal holds for a student, as entries like those of a sheet."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct

from grader.gradebook.entries import Column, Entries, Entry, Kind, Parser
from grader.gradebook.journal import Cell, Content, Step
from grader.gradebook.rubric import CurrentRubric, points_left
from grader.results import Submission
from grader.text import listed, points

_REGRADED = "A regrade has changed the automatic score."


class Decision(Struct, frozen=True, omit_defaults=True):
    """The content of a mark's or an override's cell. Any other cell holds what was typed."""

    items: tuple[str, ...] = ()  # ids in the rubric
    points: float | None = None  # typed, in place of what the items leave
    comment: str = ""
    replaces: float | None = None  # the automatic score that an override was made for

    @classmethod
    def of(cls, content: Content) -> "Decision":
        return msgspec.json.decode(content.text or "{}", type=cls)

    @property
    def has_points(self) -> bool:
        return bool(self.items) or self.points is not None

    def content(self, hand_in: str) -> Content:
        is_empty = not (self.has_points or self.comment)
        return Content() if is_empty else Content(msgspec.json.encode(self).decode(), hand_in)


class JournalReader:
    def __init__(self, parser: Parser, rubric: CurrentRubric) -> None:
        self._parser, self._removed = parser, rubric.removed
        self._items = {id: rubric.items(question) for id, question in parser.questions.items()}

    def entries(self, cells: Mapping[Cell, Step], submission: Submission | None) -> Entries:
        """The comments of a question's mark and override become that question's comment."""
        raw = {result.id: result.score for result in submission.questions} if submission else {}
        entries: Entries = {}
        for cell, step in cells.items():
            column, content = Column(Kind(cell.kind), cell.question), step.changes[cell]
            if not content.text:
                continue
            entry = Entry(None, content.text, str(step), content.hand_in, in_browser=True)
            if not column.question:
                entries[column] = self._typed(column, entry)
            elif self._parser.most(column):
                self._add_decision(entries, column, entry, raw.get(cell.question))
        return entries

    def _add_decision(
        self, entries: Entries, column: Column, entry: Entry, raw: float | None
    ) -> None:
        decision = Decision.of(Content(entry.text))
        if decision.has_points:
            entries[column] = self._scored(column, entry, decision)
        if column.kind is Kind.OVERRIDE:  # even a comment is about one version of the code
            entries.setdefault(column, entry._replace(text="the comment"))
            if raw != decision.replaces:
                entries[column] = entries[column]._replace(doubt=_REGRADED)
        if decision.comment:
            comment = entry._replace(value=decision.comment, text="", hand_in="")
            add_comment(entries, column.question, comment)

    def _typed(self, column: Column, entry: Entry) -> Entry:
        try:
            return entry._replace(value=self._parser.value(column, entry.text))
        except ValueError as error:  # the policy or the assignment has changed since
            return entry._replace(doubt=f'"{entry.text}" {error}.')

    def _scored(self, column: Column, entry: Entry, decision: Decision) -> Entry:
        most, known = self._parser.most(column), self._items[column.question]
        items = tuple(item for id, item in known.items() if id in decision.items)
        value, doubt = decision.points, ""
        if value is None:
            value = points_left(most, items)
        if gone := [self._removed[id] for id in decision.items if id not in known]:
            said = listed([f'"{item.comment}" (-{points(item.deduct)})' for item in gone])
            doubt = f"It had {said}, which the rubric no longer has."
        elif value > most:
            doubt = f"It is above the maximum, which is now {points(most)}."
        return entry._replace(value=min(value, most), text=points(value), doubt=doubt, items=items)


def add_comment(entries: Entries, question: str, entry: Entry) -> None:
    """Comments on a question add up, so that one on its code never hides one on its write-up."""
    column = Column(Kind.COMMENT, question)
    if (first := entries.get(column)) and first.value != entry.value:
        entry = entry._replace(value=f"{first.value}\n{entry.value}")
    entries[column] = entry
