"""What Autolab and Gradescope read from a job."""

import json
from typing import Literal

from grader.gradebook.autolab_problems import FEEDBACK
from grader.reports import text
from grader.results import QuestionResult, Status, Submission
from grader.text import printable, shortened

_HINT = 4000  # Autolab cuts a long log in the middle, so the last two lines must stay short
# When students see the questions' scores and feedback.
Visibility = Literal["visible", "after_due_date", "after_published"]


def autolab_log(submission: Submission) -> str:
    """Feedback as text, then as a table, then the scores on the last line."""
    return f"{text.feedback(submission)}\n{_table(submission)}\n{_scores(submission)}\n"


def autolab_line(scores: dict[str, float]) -> str:
    """Autolab puts quotes round any word before a colon, even inside a string."""
    scores = scores | {FEEDBACK: 0}
    names = (json.dumps(name).replace(":", r"\u003a") for name in scores)
    pairs = ", ".join(f"{n}: {s}" for n, s in zip(names, scores.values(), strict=True))
    return f'{{"scores": {{{pairs}}}}}'


def _scores(submission: Submission) -> str:
    scores = {q.id: q.score for q in submission.questions if q.max_score and q.score is not None}
    return autolab_line(scores)


def _table(submission: Submission) -> str:
    summary = text.subtotals(submission)
    if notes := text.paragraphs(text.preamble(submission)).strip():
        summary["Notes"] = shortened(notes, _HINT)
    questions = {
        # The first word keeps the key from starting with _, which would hide it.
        f"Question {text.heading(q)}: {text.verdict(q)}": {
            "passed": q.status is Status.PASSED,
            "hint": shortened(q.feedback, _HINT),
        }
        for q in submission.questions
        if q.status is not Status.MANUAL and q.score is not None
    }
    stages = {"Summary": summary, **({"Questions": questions} if questions else {})}
    return json.dumps({"_presentation": "semantic", "stages": list(stages), **stages})


def gradescope_results(submission: Submission, visibility: Visibility) -> str:
    automatic = [q for q in submission.questions if q.status is not Status.MANUAL]
    graded = [q for q in automatic if q.score is not None]
    if not graded and any(q.status is Status.GRADER_ERROR for q in automatic):
        return gradescope_failure(submission.problem)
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


def gradescope_failure(problem: str) -> str:
    """With no score at all, Gradescope records an autograder's error, and not a student's zero."""
    return _document(f"Not graded: {printable(problem)}", extra_data={"complete": False})


def _document(output: str, **fields: object) -> str:
    """Every format is `text`, since Gradescope's default would render HTML."""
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
