"""Scoring every pair of students, and finding the groups among them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from grader.similarity.features import Describer
from grader.similarity.rarity import Floats, Rarity
from grader.similarity.statements import language_of
from grader.similarity.students import ComparedStudent, WrongAnswer

PARTNERS = 20  # that are kept for each student
GROUP_SCORE = 0.4
_CHANCE = 20  # added to what a student wrote, so that a line or two in common is never much
_ROWS = 250  # at a time, to bound the memory


@dataclass(slots=True)
class Pair:
    a: ComparedStudent
    b: ComparedStudent  # the one of an earlier term, if either is
    score: float
    code_score: float
    group: int = 0


class ClassComparison:
    def __init__(
        self,
        current: list[ComparedStudent],
        earlier: list[ComparedStudent],
        starter: dict[str, str],
    ):
        self.current, self.students = current, current + earlier
        self.describer = Describer(starter)
        # What all who chose Octave wrote alike is common, however few they are.
        languages = [
            {language_of(*file) for file in s.submission.code.items()} for s in self.students
        ]
        counts = Counter(language for own in languages for language in own)
        self.code = Rarity(
            (self.describer.features(student.submission.code) for student in self.students),
            [max((counts[language] for language in own), default=0) for own in languages],
        )
        answers = [{*map(hash, student.wrong_answers)} for student in self.students]
        self._answers = Rarity(answers, [len(answers)] * len(answers))
        strengths = {hash(a): a.strength for s in self.students for a in s.wrong_answers}
        self._strengths = np.array([strengths[answer] for answer in self._answers.features])

    def scores(self, rows: slice) -> tuple[Floats, Floats]:
        """Of these students with all: the whole score, and that of the code alone."""
        # Of the one who wrote less, so that nothing is gained by padding a copy.
        written = np.minimum.outer(self.code.totals[rows], self.code.totals)
        code = self.code.shared(rows) / (written + _CHANCE)
        return 1 - (1 - code) * np.exp(-self._answers.shared(rows, self._strengths)), code

    def pairs(self) -> list[Pair]:
        """Each student's closest, likeliest first."""
        found = {}
        for start in range(0, len(self.current), _ROWS):
            rows = slice(start, min(start + _ROWS, len(self.current)))
            both = (part.round(3) for part in self.scores(rows))
            for a, (scores, code) in enumerate(zip(*both, strict=True), start):
                scores[a] = 0
                for b in np.argsort(-scores, kind="stable")[:PARTNERS].tolist():
                    if scores[b] > 0:
                        found[min(a, b), max(a, b)] = float(scores[b]), float(code[b])
        order = sorted(found, key=lambda key: (-found[key][0], key))
        pairs = [Pair(self.students[a], self.students[b], *found[a, b]) for a, b in order]
        _number_groups(pairs)
        return pairs

    def wrong_answers(self, pair: Pair) -> Iterator[tuple[WrongAnswer, int]]:
        """Those of both that count, each with how many students gave it."""
        both = [answer for answer in pair.a.wrong_answers if answer in pair.b.wrong_answers]
        for answer in both:
            ((weight, holders),) = self._answers.of([hash(answer)]).values()
            if weight:
                yield answer, holders


def _number_groups(pairs: list[Pair]) -> None:
    """A group is three or more students, many of whose pairs score high. One such pair does not
    join two groups, or chance would make a single group of a large class."""
    high = [pair for pair in pairs if pair.score >= GROUP_SCORE]
    close = defaultdict[ComparedStudent, set[ComparedStudent]](set)
    for pair in high:
        close[pair.a].add(pair.b)
        close[pair.b].add(pair.a)
    joined = DisjointSet(student for pair in pairs for student in (pair.a, pair.b))
    for pair in high:
        if not joined.connected(pair.a, pair.b):
            first, second = joined.subset(pair.a), joined.subset(pair.b)
            links = sum(len(close[student] & second) for student in first)
            if 2 * links >= len(first) * len(second) or links >= PARTNERS:
                joined.merge(pair.a, pair.b)
    numbers: dict[ComparedStudent, int] = {}
    for pair in pairs:
        if joined.connected(pair.a, pair.b) and joined.subset_size(pair.a) > 2:
            pair.group = numbers.setdefault(joined[pair.a], len(numbers) + 1)
