"""What the files for several platforms have in common."""

from collections.abc import Collection
from dataclasses import dataclass, field

from grader.errors import InputError
from grader.gradebook import cells
from grader.gradebook.grades import Assessment, State
from grader.gradebook.sheets import Row
from grader.gradebook.term import Score, Term
from grader.results import Origin
from grader.text import points


@dataclass
class Export:
    content: bytes
    notices: list[str] = field(default_factory=list)


def only_assessment(term: Term, platform: str) -> Assessment:
    if term.assessments[1:]:
        raise InputError(f"{platform} takes one assignment a file. Give one results folder.")
    return term.assessments[0]


def positions(term: Term, people: list[tuple[Row, Origin]]) -> list[tuple[Row, int]]:
    """The student of the term that each row of a platform's sheet stands for."""
    advice = "Give that student's email in a `roster id` column of the marks sheet."
    found = term.directory.assign({row.where: person for row, person in people}, advice)
    return [(row, found[row.where]) for row, _ in people if row.where in found]


def unmatched(term: Term, found: Collection[int], sheet: str) -> list[str]:
    if not found:
        raise InputError(f"No student in {sheet} has a hand-in here. Is it the right sheet?")
    return [
        f"{student.person.student} has no row in {sheet}, so was left out."
        for position, student in enumerate(term.students)
        if position not in found
        and any(score.state is not State.MISSING for score in student.scores.values())
    ]


def scaled(score: Score, maximum: str, where: str, scale: bool) -> tuple[float | None, float]:
    """The total out of the platform's maximum, and that maximum."""
    try:
        theirs = cells.decimal(maximum)
    except ValueError as error:
        raise InputError(
            f'{where}: the maximum "{maximum}" {error}. The assignment must be graded in points.'
        ) from None
    if abs(theirs - score.maximum) > 0.005 and not (scale and theirs > 0):
        raise InputError(
            f"{where}: the maximum is {points(theirs)} there and {points(score.maximum)} here. "
            "Change it on the platform and download the sheet again, or pass --scale."
        )
    return (None if score.total is None else score.total * theirs / score.maximum), theirs
