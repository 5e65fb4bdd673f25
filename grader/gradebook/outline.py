"""The questions of an assignment, as its results show them."""

from dataclasses import dataclass

from grader.results import Results


@dataclass(frozen=True)
class Question:
    id: str
    title: str
    automatic: float
    written: float
    bonus: bool


def outline(results: Results) -> list[Question]:
    found = {q.id: q for submission in results.submissions for q in submission.questions}
    return [Question(q.id, q.title, q.max_score, q.manual_points, q.bonus) for q in found.values()]


def maximum(questions: list[Question], *, bonus: bool = False) -> float:
    return sum(q.automatic + q.written for q in questions if bonus or not q.bonus)
