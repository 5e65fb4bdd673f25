"""The code that two students share, function beside function."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from grader.similarity.features import Described
from grader.similarity.pairs import ClassComparison, Pair
from grader.similarity.statements import ComparedFunction
from grader.similarity.students import ComparedStudent
from grader.text import shortened

FUNCTIONS = 6  # that are shown for a pair
LINES = 240  # of one student, shared out among those
_CONTEXT = 2  # lines
_WIDTH = 200  # characters


class Line(NamedTuple):
    number: int
    text: str
    matches: bool


class MatchedLines(NamedTuple):
    function: ComparedFunction
    lines: list[Line]
    cut: int  # lines


def side_by_side(
    comparison: ClassComparison, pair: Pair
) -> tuple[list[tuple[MatchedLines, MatchedLines]], int]:
    """The functions that share most, and how many more share something."""
    describer, students = comparison.describer, (pair.a, pair.b)
    both = set.intersection(*(describer.features(s.submission.code) for s in students))
    weights = {f: weight for f, (weight, _) in comparison.code.of(both).items() if weight}
    left, right = (_by_function(describer.statements(s.submission.code)) for s in students)

    homes = defaultdict[int, list[ComparedFunction]](list)
    for function, statements in right.items():
        for feature in _features(statements) & weights.keys():
            if len(homes[feature]) < FUNCTIONS:  # or many repeats would take long
                homes[feature].append(function)
    closest = []
    for function, statements in left.items():
        shared = defaultdict[ComparedFunction, float](float)
        for feature in _features(statements) & weights.keys():
            for other in homes[feature]:
                shared[other] += weights[feature]
        if shared:
            other = min(shared, key=lambda f: (-round(shared[f], 6), f.path, f.line))
            closest.append((round(shared[other], 6), function, other))
    closest.sort(key=lambda match: -match[0])

    excerpts, room = [], LINES // max(1, len(closest[:FUNCTIONS]))
    for _, a, b in closest[:FUNCTIONS]:
        of_a, of_b = _matching(left[a], right[b], weights), _matching(right[b], left[a], weights)
        if of_a and of_b:
            excerpts.append((_excerpt(pair.a, a, of_a, room), _excerpt(pair.b, b, of_b, room)))
    return excerpts, len(closest) - len(excerpts)


def _by_function(statements: Iterable[Described]) -> dict[ComparedFunction, list[Described]]:
    return {function: list(own) for function, own in groupby(statements, lambda d: d.function)}


def _features(statements: list[Described]) -> set[int]:
    return {feature for described in statements for feature in described.features}


def _matching(own: list[Described], other: list[Described], weights: dict[int, float]) -> set[int]:
    """The lines of each statement that is mostly in the other too, and has a part that counts."""
    theirs, lines = _features(other), set[int]()
    for _, statement, features in own:
        shared = [feature for feature in features if feature in theirs]
        if 2 * len(shared) > len(features) and any(feature in weights for feature in shared):
            lines.update(range(statement.first, statement.last + 1))
    return lines


def _excerpt(
    student: ComparedStudent, function: ComparedFunction, matching: set[int], room: int
) -> MatchedLines:
    text = student.submission.code[function.path].split("\n")
    near = {n + step for n in matching for step in range(-_CONTEXT, _CONTEXT + 1)}
    numbers = [n for n in sorted(near) if max(1, function.line) <= n <= len(text)]
    lines = [Line(n, shortened(text[n - 1], _WIDTH), n in matching) for n in numbers]
    lines = [line for line in lines if line.matches or any(map(str.isalnum, line.text))]
    return MatchedLines(function, lines[:room], len(lines[room:]))
