"""A term as a file to open or to upload. No export turns an unfinished grade into a number."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from grader.errors import InputError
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


def positions(term: Term, people: Iterable[tuple[Row, Origin]]) -> list[tuple[Row, int]]:
    """The student of the term that each row of a platform's sheet stands for."""
    claims: defaultdict[int, list[tuple[int, Row]]] = defaultdict(list)
    for row, person in people:
        rank, found = term.directory.match(person)
        if found[1:]:
            raise InputError(f"{row.where}: {person.student} fits more than one student.")
        if found:
            claims[found[0]].append((rank, row))
    matched = []
    for position, rows in claims.items():
        first, *others = (row for rank, row in rows if rank == min(rank for rank, _ in rows))
        if others:
            raise InputError(
                f"{first.where} and {others[0].where} both fit "
                f"{term.students[position].person.student}. Give that student's email in a "
                "`roster id` column of the marks sheet."
            )
        matched.append((first, position))
    return matched


def unmatched(term: Term, found: set[int], sheet: str) -> list[str]:
    if not found:
        raise InputError(f"No student in {sheet} has a hand-in here. Is it the right sheet?")
    return [
        f"{student.person.student} has no row in {sheet}, so was left out."
        for position, student in enumerate(term.students)
        if position not in found
        and any(score.state is not State.MISSING for score in student.scores.values())
    ]


def scaled(score: Score, theirs: float, where: str, *, scale: bool) -> float | None:
    """The total out of the platform's maximum."""
    if abs(theirs - score.maximum) > 0.005 and not (scale and theirs > 0):
        raise InputError(
            f"{where}: the maximum is {points(theirs)} there and {points(score.maximum)} here. "
            "Change it on the platform and download the sheet again, or pass --scale."
        )
    return None if score.total is None else score.total * theirs / score.maximum
