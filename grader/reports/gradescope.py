"""Gradescope's results.json. Every format is `text`, since its default would render HTML."""

import json
from typing import Literal

from grader.reports import text
from grader.results import QuestionResult, Status, Submission
from grader.text import printable

# When students see the questions' scores and feedback.
Visibility = Literal["visible", "after_due_date", "after_published"]


def results(submission: Submission, visibility: Visibility) -> str:
    automatic = [q for q in submission.questions if q.status is not Status.MANUAL]
    graded = [q for q in automatic if q.score is not None]
    if not graded and any(q.status is Status.GRADER_ERROR for q in automatic):
        return failure(submission.problem)
    # The top-level output is shown at once, whatever the visibility, so it gives no score away.
    notes = text.preamble(submission)
    if submission.score is None:
        notes.insert(1, "The total is incomplete, and is not your grade. Hand in again, or ask.")
    return _document(
        text.paragraphs(notes),
        score=round(sum(q.score or 0 for q in graded), 6),
        visibility=visibility,
        tests=[_test(q) for q in automatic] if graded else [],
        extra_data={"complete": submission.score is not None},
    )


def failure(problem: str) -> str:
    """With no score at all, Gradescope records an autograder's error, and not a student's zero."""
    return _document(f"Not graded: {printable(problem)}", extra_data={"complete": False})


def _document(output: str, **fields: object) -> str:
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    document = {"output": output, **formats, "stdout_visibility": "hidden", **fields}
    return json.dumps(document, indent=1)


def _test(question: QuestionResult) -> dict[str, object]:
    test = {
        "number": question.id,
        "name": question.title + " (bonus)" * question.bonus,
        "output": printable(question.feedback),
    }
    if question.score is None:
        return {**test, "name": f"{test['name']}: not graded", "tags": ["not graded"]}
    return {
        **test,
        "score": question.score,
        "max_score": 0 if question.bonus else question.max_score,
        "status": "passed" if question.status is Status.PASSED else "failed",
        "tags": question.mistakes,
    }
