"""What a written answer can lose points for: as the assignment supplies it, and as it is now."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from grader import settings
from grader.errors import InputError
from grader.files import content_hash
from grader.gradebook.entries import QuestionPoints
from grader.gradebook.journal import Cell, Content, Journal
from grader.results import Rubric, RubricItem
from grader.text import points, printable

FILE = "rubric.toml"
ITEM = "item"  # the kind of its cells in the journal
RIGHT, NO_ANSWER = "right", "none"  # the ids of the two items that every question has
Items = dict[str, RubricItem]  # by id, in order


def read(assignment: Path, written: Mapping[str, float]) -> Rubric:
    """`written` has each question's written points."""
    if not (path := assignment / FILE).is_file():
        return Rubric()
    rubric = settings.read(path, Rubric)
    for id in [*(item.question for item in rubric.items), *(a.question for a in rubric.answers)]:
        if not written.get(id):
            known = ", ".join(id for id, most in written.items() if most) or "none"
            raise InputError(f'{path}: "{id}" is not a written question. Those are {known}.')
    for n, item in enumerate(rubric.items, start=1):
        most = written[item.question]
        if not 0 <= item.deduct <= most:
            raise InputError(
                f"{path}: item number {n} has deduct = {item.deduct:g}. It must be from 0 to "
                f"{points(most)}, the written points of {item.question}."
            )
    return rubric


def as_toml(rubric: Rubric) -> str:
    """JSON spells these strings and numbers as TOML does."""
    tables = [
        f"[[{name}]]\n" + "".join(f"{key} = {_spelt(value)}\n" for key, value in table.items())
        for name, listed in msgspec.to_builtins(rubric).items()
        for table in listed
    ]
    return "\n".join(tables)


def _spelt(value: str | float) -> str:
    return json.dumps(printable(value) if isinstance(value, str) else value, ensure_ascii=False)


def points_left(most: float, items: Iterable[RubricItem]) -> float:
    return max(0, round(most - sum(item.deduct for item in items), 6))


def cell(question: str, id: str) -> Cell:
    return Cell("", ITEM, question, id)


def content(item: RubricItem) -> Content:
    return Content(msgspec.json.encode(item).decode())


class CurrentRubric:
    """A question's supplied items are copied into the journal when its marking begins.

    From then on only the journal counts, so that no regrade can change a mark.
    """

    def __init__(self, supplied: Rubric, journal: Journal) -> None:
        self._supplied: defaultdict[str, Items] = defaultdict(dict)
        for item in supplied.items:
            self._supplied[item.question][content_hash(content(item).text.encode())[:8]] = item
        self._stored: dict[str, Items] = {}
        self.removed: Items = {}
        for place, step in journal.of("").items():
            items = self._stored.setdefault(place.question, {})
            now = step.changes[place].text
            item = msgspec.json.decode(now or journal.content(place, step).text, type=RubricItem)
            (items if now else self.removed)[place.item] = item

    def own(self, question: str) -> Items:
        """Those that a marker may change."""
        return self._stored.get(question, self._supplied[question])

    def items(self, question: QuestionPoints) -> Items:
        right = RubricItem(question.id, 0, "Right.")
        nothing = RubricItem(question.id, question.written, "No answer was found.")
        return {RIGHT: right, **self.own(question.id), NO_ANSWER: nothing}

    def not_copied(self, question: str) -> Items:
        return {} if question in self._stored else self._supplied[question]

    def passed_over(self) -> list[str]:
        """The questions for which the assignment has come to supply items that do not count."""
        return [
            question
            for question, items in self._stored.items()
            if any(
                id not in items | self.removed and item not in items.values()
                for id, item in self._supplied[question].items()
            )
        ]
