"""Feedback as plain text. The self-check prints it, so this module imports little."""

import textwrap
from collections.abc import Iterable

from grader.feedback import as_text, wrapped
from grader.results import QuestionResult, Status, Submission
from grader.text import listed, one_line, points, printable

WIDTH = 80
INDENT = " " * 5


def feedback(submission: Submission) -> str:
    """One student's whole feedback on the automatic questions."""
    # A refused hand-in is explained once, not under every question.
    questions = [question(q) for q in submission.questions if q.status is not Status.NOT_GRADED]
    totals = "\n".join(line(*total) for total in subtotals(submission).items())
    return paragraphs([*preamble(submission), *questions, totals])


def subtotals(submission: Submission) -> dict[str, str]:
    """The bonus stands apart, where it cannot hide points that were lost."""
    lines = {}
    if submission.max_score or submission.automatic is None:
        lines["Automatic"] = out_of(submission.automatic, submission.max_score)
    if most := sum(q.manual_points for q in submission.questions if not q.bonus):
        lines["Written"] = f"(marked by hand) / {points(most)}"
    if most := sum(q.max_score for q in submission.questions if q.bonus):
        lines["Bonus"] = out_of(submission.bonus, most)
    return lines


def question(result: QuestionResult) -> str:
    return block(heading(result), verdict(result), [explanation(result)])


def explanation(result: QuestionResult) -> str:
    return as_text(result.feedback_parts, WIDTH - len(INDENT))


def prose(words: str) -> str:
    return wrapped(words, WIDTH - len(INDENT))


def verdict(result: QuestionResult) -> str:
    if result.status is Status.MANUAL:
        return "marked by hand"
    if result.max_score or result.score is None:
        return out_of(result.score, result.max_score)
    return f"{'right' if result.status is Status.PASSED else 'not right'}, carries no points"


def preamble(submission: Submission) -> list[str]:
    """What a student should know before reading any score."""
    files = [one_line(path) for path in submission.code]
    return [
        f"Not graded: {printable(submission.problem)}" if submission.problem else "",
        f"Files graded: {listed(files)}" if files else "",
        *(f"Note: {printable(note)}" for note in submission.notes),
    ]


def heading(result: QuestionResult) -> str:
    title = "" if result.title == result.id else result.title
    return f"{result.id:<4} {title}".rstrip() + (" (bonus)" if result.bonus else "")


def out_of(score: float | None, maximum: float) -> str:
    return "not graded" if score is None else f"{points(score)} / {points(maximum)}"


def line(left: str, right: str, indent: int = 0) -> str:
    return f"{one_line(left):<{WIDTH - indent - len(right) - 2}}  {right}"


def block(title: str, score: str, details: Iterable[str]) -> str:
    """A heading line, with any details indented beneath it."""
    body = textwrap.indent(printable(paragraphs(details)), INDENT)
    return f"{line(title, score)}\n{body}".rstrip()


def paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(text.strip("\n") for text in texts if text.strip()) + "\n"
