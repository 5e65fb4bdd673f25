"""Scoring one student: replay the cases, follow through, add up each question and explain it."""

import warnings
from collections.abc import Collection

import numpy as np

from grader.assignment.config import Question
from grader.assignment.loaded import LoadedAssignment
from grader.feedback import FeedbackPart, Role, as_text
from grader.results import CheckResult, QuestionResult, Status
from grader.scoring.explanation import Explainer
from grader.scoring.follow_through import FollowThrough
from grader.scoring.replay import Verdict, replay
from grader.scoring.student import Student
from grader.text import printable


def score(
    assignment: LoadedAssignment,
    student: Student,
    reference: Student | None,
    only: Collection[str] | None,
    *,
    shrink: bool,
) -> list[QuestionResult]:
    """A result for every question, or for those whose ids are in `only`."""
    suite = assignment.suite
    questions = [q for q in suite.config.questions if only is None or q.id in only]
    wanted = {name for question in questions for name in question.functions}
    if only is not None:
        wanted |= {o for f in wanted for o in student.program.may_call(f, suite.functions)}
    wanted = {name for name in wanted if student.has(name) or not suite.functions[name].provided}
    checks = [check for check in suite.checks if wanted.intersection(check.functions)]
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        with student:
            verdicts = replay(assignment, student, checks)
        graded = FollowThrough(assignment, student, reference, verdicts)
        with student.again() as fresh:
            explainer = Explainer(assignment, student, fresh, graded, shrink=shrink)
            return [_result(q, suite.points, student, graded, explainer) for q in questions]


def blank(question: Question) -> QuestionResult:
    """With all its points."""
    return QuestionResult(
        id=question.id,
        title=question.title,
        score=question.points,
        max_score=question.points,
        status=Status.PASSED if question.functions else Status.MANUAL,
        manual_points=question.manual,
        bonus=question.bonus,
    )


def _result(
    question: Question,
    points: dict[str, float],
    student: Student,
    graded: FollowThrough,
    explainer: Explainer,
) -> QuestionResult:
    result = blank(question)
    outcomes = [o for o in graded.outcomes if o.own.check.options.question == question.id]
    verdicts = [outcome.counted for outcome in outcomes]
    if any(verdict.unfinished for verdict in verdicts):
        result.score, result.status = None, Status.NOT_GRADED
        return result
    for verdict in verdicts:
        check = verdict.check
        result.checks.append(
            CheckResult(
                id=check.id,
                title=check.title,
                points=points[check.id],
                passed=verdict.passed,
                hidden=check.options.hidden,
            )
        )
    failed = [verdict for verdict in verdicts if not verdict.passed]
    result.score = round(question.points - sum(points[v.check.id] for v in failed), 6) + 0.0
    if broken := [verdict for verdict in failed if not _is_their_fault(verdict, verdicts)]:
        result.score, result.status = None, Status.GRADER_ERROR
        text = f"The grader failed here, so this has no score yet: {broken[0].error}."
        result.parts = [FeedbackPart(Role.TEXT, text)]
    elif failed:
        explainer.explain(result, outcomes)
    elif question.provided and not any(map(student.has, question.functions)):
        result.parts = [FeedbackPart(Role.TEXT, "The provided version is used.")]
    else:
        result.parts = explainer.excused(outcomes)
    result.parts = [FeedbackPart(part.role, printable(part.text)) for part in result.parts]
    result.feedback = as_text(result.parts)
    return result


def _is_their_fault(verdict: Verdict, verdicts: list[Verdict]) -> bool:
    """A check may break on a wrong answer. That counts only if another check shows it wrong."""
    functions = set(verdict.check.functions)
    return any(
        other.failures and functions.intersection(other.check.functions) for other in verdicts
    )
