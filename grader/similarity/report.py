"""similarity.csv and similarity.html. Neither is read by anything that gives a score."""

import statistics
from collections import Counter, defaultdict
from pathlib import Path

from grader.gradebook.sheets import as_csv
from grader.receipts import Receipts, numbered
from grader.reports.html import render
from grader.similarity import matches
from grader.similarity.pairs import GROUP_SCORE, PARTNERS, ClassComparison, Pair
from grader.similarity.students import ComparedStudent

TABLE, PAGE = "similarity.csv", "similarity.html"
SHOWN = 50  # pairs
SHOWN_OF_GROUP = 3
_HEADINGS = "student_a student_b score code_score same_wrong_answers group note"


def table(comparison: ClassComparison, pairs: list[Pair]) -> bytes:
    def row(pair: Pair) -> list[str]:
        questions = dict.fromkeys(answer.question for answer, _ in comparison.wrong_answers(pair))
        scores = f"{pair.score:.3f}", f"{pair.code_score:.3f}"
        group = str(pair.group or "")
        return [pair.a.label, pair.b.label, *scores, " ".join(questions), group, note(pair)]

    return as_csv([_HEADINGS.split(), *map(row, pairs)])


def note(pair: Pair) -> str:
    if pair.a.is_same_as(pair.b):
        return "same student"
    if pair.b.is_earlier:
        return "earlier term"
    declared = pair.a.declares(pair.b) + pair.b.declares(pair.a)
    return ("", "declared by one", "declared by both")[declared]


def page(title: str, comparison: ClassComparison, pairs: list[Pair], notices: list[str]) -> bytes:
    highest: dict[ComparedStudent, float] = {}
    groups = defaultdict[int, dict[ComparedStudent, None]](dict)
    for pair in pairs:
        for student in (pair.a, pair.b):
            highest.setdefault(student, pair.score)
            if pair.group:
                groups[pair.group][student] = None
    return render(
        "similarity.html",
        title=title,
        comparison=comparison,
        notices=notices,
        listed=len(pairs),
        usual=statistics.median(highest.get(student, 0) for student in comparison.current),
        shown=[
            (pair, note(pair), *matches.side_by_side(comparison, pair)) for pair in shown(pairs)
        ],
        groups=groups,
        partners=PARTNERS,
        group_score=GROUP_SCORE,
        shown_of_group=SHOWN_OF_GROUP,
    ).encode()


def shown(pairs: list[Pair]) -> list[Pair]:
    """The likeliest, but only a few of each group, so that it leaves room for the others."""
    chosen, counts = [], Counter[int]()
    for pair in pairs:
        counts[pair.group] += 1
        if not pair.group or counts[pair.group] <= SHOWN_OF_GROUP:
            chosen.append(pair)
    return chosen[:SHOWN]


def write(folder: Path, files: dict[str, bytes]) -> list[str]:
    """For the run that holds the folder's lock. Tells of each edited file that it has set aside."""
    receipts, notices = Receipts(folder), []
    for name, content in files.items():
        if (folder / name).exists() and not receipts.unchanged(name):
            kept = next(path for path in numbered(name) if not (folder / path).exists())
            (folder / name).rename(folder / kept)
            notices.append(f"{name} had been changed by hand, and is kept as {kept}.")
        receipts.write(name, content)
    return notices
