"""From the verdicts on a question's checks to its score and feedback."""

from grader import credit
from grader.assignment.config import Question
from grader.assignment.suite import Suite
from grader.feedback import FeedbackPart, Role, as_text
from grader.results import CheckResult, QuestionResult, Status
from grader.sandbox.launch import Limits
from grader.scoring.explanation import Explainer
from grader.scoring.follow_through import FollowThrough
from grader.scoring.replay import Verdict
from grader.scripts.paths import without_folders
from grader.text import printable


def with_all_points(question: Question) -> QuestionResult:
    return QuestionResult(
        id=question.id,
        title=question.title,
        score=question.points,
        max_score=question.points,
        status=Status.PASSED if question.names else Status.MANUAL,
        manual_points=question.manual,
        bonus=question.bonus,
    )


def result_for(
    question: Question, suite: Suite, limits: Limits, graded: FollowThrough, explainer: Explainer
) -> QuestionResult:
    """`limits` are those that the code ran under."""
    result, points = with_all_points(question), suite.points
    outcomes = [o for o in graded.outcomes if o.own.check.options.question == question.id]
    verdicts = [outcome.counted for outcome in outcomes]
    causes = (_unfinished(verdict, limits, suite.config.limits) for verdict in verdicts)
    if cause := next(filter(None, causes), ""):
        result.score, result.status = None, Status.NOT_GRADED
        result.parts = [FeedbackPart(Role.TEXT, cause)]
        return result
    is_forbidden = any(verdict.forbidden for verdict in verdicts)
    failed = [verdict for verdict in verdicts if is_forbidden or not verdict.passed]
    lost = {verdict.check.id for verdict in failed}
    result.checks = [
        CheckResult(
            check.id, check.title, points[check.id], check.id not in lost, check.options.hidden
        )
        for check in (verdict.check for verdict in verdicts)
    ]
    result.score = credit.earned(result, {})
    if is_forbidden:
        explainer.forbidden(result, outcomes)
    elif broken := [verdict for verdict in failed if not _is_their_fault(verdict, verdicts)]:
        result.score, result.status = None, Status.GRADER_ERROR
        text = f"The grader failed, so this question has no score yet: {broken[0].error}."
        result.parts = [FeedbackPart(Role.TEXT, text)]
    elif failed:
        explainer.explain(result, outcomes)
        result.score = credit.earned(result, result.keeps)
        result.parts += credit.explanation(result, result.keeps)
    else:
        result.parts = explainer.passed(question, outcomes)
    return result


def in_words(result: QuestionResult) -> QuestionResult:
    result.parts = [
        FeedbackPart(part.role, printable(without_folders(part.text))) for part in result.parts
    ]
    result.feedback = as_text(result.parts)
    return result


def _unfinished(verdict: Verdict, had: Limits, allowed: Limits) -> str:
    """A right answer may need all the memory that is allowed, and a platform may leave less."""
    statuses = (failure.status for failure in verdict.failures.values())
    if had.memory_mb < allowed.memory_mb and Status.OUT_OF_MEMORY in statuses:
        return (
            f"This ran out of memory at {had.memory_mb} MB, which is all that the platform leaves. "
            f"The assignment allows {allowed.memory_mb} MB. Use less, or ask the course staff to "
            "grade it."
        )
    return verdict.unfinished


def _is_their_fault(verdict: Verdict, verdicts: list[Verdict]) -> bool:
    """A check may break on a wrong answer. That counts only if another check shows it wrong."""
    functions = set(verdict.check.functions)
    return any(
        other.failures and functions.intersection(other.check.functions) for other in verdicts
    )
