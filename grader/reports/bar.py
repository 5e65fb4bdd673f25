"""The bar that --fail-under sets."""

from grader.results import Status, Submission


def reaches(submission: Submission, percent: float) -> bool:
    """Bonus points count on neither side, and work that was not graded reaches nothing."""
    if submission.score is None:
        return False
    counted = [q for q in submission.questions if not q.bonus]
    if not submission.max_score:  # there is no share to take
        return not percent or all(
            q.status in (Status.PASSED, Status.MANUAL) for q in submission.questions
        )
    return round(100 * sum(q.score or 0 for q in counted) / submission.max_score, 6) >= percent
