"""An Autolab job's log: feedback as text, then as a table, then the scores on the last line."""

import json

from grader.reports import text
from grader.results import Status, Submission
from grader.text import shortened

# Autolab takes a line with no scores as a zero for everything. This problem, which is worth
# nothing, lets a line leave all the others blank. It also marks who needs grading again.
NOT_GRADED = "not graded"
_HINT = 4000  # Autolab cuts a long log in the middle, so the last two lines must stay short


def log(submission: Submission) -> str:
    return f"{text.feedback(submission)}\n{_table(submission)}\n{_scores(submission)}\n"


def result_line(scores: dict[str, float]) -> str:
    """Autolab puts quotes round any word before a colon, even inside a string."""
    names = (json.dumps(name).replace(":", r"\u003a") for name in scores)
    pairs = ", ".join(f"{n}: {s}" for n, s in zip(names, scores.values(), strict=True))
    return f'{{"scores": {{{pairs}}}}}'


def _scores(submission: Submission) -> str:
    scores = {q.id: q.score for q in submission.questions if q.max_score and q.score is not None}
    return result_line(scores | ({NOT_GRADED: 0} if submission.score is None else {}))


def _table(submission: Submission) -> str:
    summary = {"Automatic total": text.out_of(submission.score, submission.max_score)}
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
