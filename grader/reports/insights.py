"""What the class as a whole got wrong."""

from collections import Counter
from dataclasses import dataclass, field

from grader.gradebook.grades import Assessment, State
from grader.gradebook.marks import QuestionPoints
from grader.results import CheckResult, QuestionResult, Results, Status

BANDS = 10
_NO_VERDICT = (Status.MANUAL, Status.GRADER_ERROR, Status.NOT_GRADED)


@dataclass
class Rate:
    """How many passed a question, or one of its checks."""

    of: QuestionPoints | CheckResult
    passed: int = 0
    missing: int = 0
    graded: int = 0
    checks: dict[str, "Rate"] = field(default_factory=dict)


@dataclass
class Group:
    """Students who went wrong in the same way."""

    name: str  # of the known mistake, if it is one
    explanation: str  # its hint, or the feedback of the first student
    questions: list[str]
    students: list[str]


def scores(assessment: Assessment) -> tuple[str, list[float]]:
    """What can be compared across the class so far, and each student's, in percent."""
    grades = assessment.grades
    if all(grade.state in (State.FINAL, State.EXCUSED, State.NOT_GRADED) for grade in grades):
        totals = [(grade.total, grade.maximum) for grade in grades]
        return "total", [100 * total / most for total, most in totals if most and total is not None]
    return "automatic score without bonus", [
        100 * sum(q.score or 0 for q in s.questions if not q.bonus) / s.max_score
        for s in assessment.results.submissions
        if s.max_score and s.score is not None
    ]


def distribution(percents: list[float]) -> dict[str, int]:
    """Ten bands of ten, and one for full marks or more."""
    counts = Counter(min(int(round(percent, 6) // BANDS), BANDS) for percent in percents)
    return {f"{band * 10}": counts[band] for band in range(BANDS)} | {"100+": counts[BANDS]}


def pass_rates(assessment: Assessment) -> list[Rate]:
    """By the raw verdicts, among those who were graded: an override does not teach anybody."""
    rates = {question.id: Rate(question) for question in assessment.questions}
    for _, result in _answers(assessment.results):
        rate = rates[result.id]
        rate.graded += 1
        rate.passed += result.status is Status.PASSED
        rate.missing += result.status is Status.MISSING
        for check in result.checks:
            count = rate.checks.setdefault(check.id, Rate(check))
            count.graded += 1
            count.passed += check.passed
    return [rate for rate in rates.values() if rate.graded]


def named_mistakes(results: Results) -> list[Group]:
    groups: dict[str, Group] = {}
    for student, result in _answers(results):
        for name in result.mistakes:
            group = groups.setdefault(name, Group(name, results.hints.get(name, ""), [], []))
            if result.id not in group.questions:
                group.questions.append(result.id)
            if student not in group.students[-1:]:
                group.students.append(student)
    return _largest_first(list(groups.values()))


def unnamed_groups(results: Results) -> list[Group]:
    """Two or more students with the same wrong answers: a candidate for a new known mistake."""
    groups: dict[tuple[str, str], Group] = {}
    for student, result in _answers(results):
        if result.pattern and not result.mistakes and result.status is not Status.PASSED:
            key = result.id, result.pattern
            group = groups.setdefault(key, Group("", result.feedback, [result.id], []))
            group.students.append(student)
    return _largest_first([group for group in groups.values() if group.students[1:]])


def _answers(results: Results) -> list[tuple[str, QuestionResult]]:
    return [
        (submission.student, result)
        for submission in results.submissions
        for result in submission.questions
        if result.score is not None and result.status not in _NO_VERDICT
    ]


def _largest_first(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: -len(group.students))
