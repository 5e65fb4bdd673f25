"""What the class as a whole got wrong."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from grader.files import content_hash
from grader.gradebook.entries import QuestionPoints
from grader.gradebook.grades import Assessment, State
from grader.results import CheckResult, Mend, QuestionResult, Results, Status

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

    name: str  # of the known mistake, or else a tag
    explanation: str  # its hint, or the feedback of the first student
    questions: list[str]
    students: dict[str, str]  # each with the first question in which they do
    function: str = ""
    mend: Mend | None = None  # the first student's, where it is an edit that they share


def scores(assessment: Assessment) -> tuple[str, list[float]]:
    """What can be compared across the class so far, and each student's, in percent."""
    grades = assessment.grades
    if all(grade.state in (State.FINAL, State.EXCUSED, State.NOT_GRADED) for grade in grades):
        totals = [(grade.total, grade.maximum) for grade in grades]
        return "total", [100 * total / most for total, most in totals if most and total is not None]
    most = sum(question.automatic for question in assessment.questions if not question.bonus)
    automatic = [grade.automatic for grade in grades if not grade.is_excused]
    return "automatic score", [100 * a / most for a in automatic if most and a is not None]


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
            group = groups.setdefault(name, Group(name, results.hints.get(name, ""), [], {}))
            if result.id not in group.questions:
                group.questions.append(result.id)
            group.students.setdefault(student, result.id)
    return _largest_first(list(groups.values()))


def unnamed_groups(results: Results) -> list[Group]:
    """Students who need the same edit, or else give the same wrong answers. Each is a candidate
    for a new known mistake. One student's edit is a group too, so that staff can see it."""
    groups: dict[tuple[str, str], Group] = {}
    for student, result in _answers(results):
        if result.mistakes or result.status is Status.PASSED:
            continue
        kinds = [(result.pattern, result.function, None)] if result.pattern else []
        edits = [(result.mend.tag, result.mend.function, result.mend)] if result.mend else []
        for tag, function, mend in [*edits, *kinds]:
            name = content_hash(f"{result.id} {tag}".encode())[:8]
            first = Group(name, result.feedback, [result.id], {}, function, mend)
            groups.setdefault((result.id, tag), first).students[student] = result.id
    # Those who answer alike add nothing where they all need the same edit.
    edit_of = {(g.questions[0], s): g.name for g in groups.values() if g.mend for s in g.students}

    def is_new(group: Group) -> bool:
        edits = [edit_of.get((group.questions[0], student)) for student in group.students]
        return bool(group.mend or (edits[1:] and (None in edits or len({*edits}) > 1)))

    return _largest_first([*filter(is_new, groups.values())])


def notices(results: Results) -> dict[str, list[str]]:
    """What was said of students' files and names, each with those to whom it was said."""
    students = defaultdict(list)
    for submission in results.submissions:
        for notice in submission.notices:
            students[notice].append(submission.student)
    return dict(sorted(students.items(), key=lambda item: -len(item[1])))


def _answers(results: Results) -> list[tuple[str, QuestionResult]]:
    return [
        (submission.student, result)
        for submission in results.submissions
        for result in submission.questions
        if result.score is not None and result.status not in _NO_VERDICT
    ]


def _largest_first(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: -len(group.students))
