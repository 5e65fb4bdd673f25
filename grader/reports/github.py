"""GitHub Actions: a Markdown summary, annotations, and text that can issue no workflow command."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from grader.reports import text
from grader.results import QuestionResult, Results, Submission
from grader.text import one_line, points, printable, shortened

SUMMARY_BYTES = 1_000_000  # GitHub drops a summary of over 1 MiB
_ANNOTATIONS, _MESSAGE = 10, 4000  # what it shows of one step
# The runner obeys `::` at the start of a line, and the older `##[` anywhere in one.
_COMMAND = re.compile(r"((?:^|(?<=\r))[^\S\r\n]*:(?=:)|##(?=\[))", re.MULTILINE)


def defused(words: str) -> str:
    """With a backslash inside whatever would begin a command."""
    return _COMMAND.sub(r"\1\\", words)


def summary(results: Results) -> str:
    submissions = results.submissions
    body = _student(submissions[0]) if len(submissions) == 1 else _class(submissions)
    kept, size = [], 0
    for part in [f"## {_escaped(results.title)}\n\n", *body]:
        if (size := size + len(part.encode())) > SUMMARY_BYTES:
            kept.append("\nThe rest does not fit here. See the results folder.\n")
            break
        kept.append(part)
    return "".join(kept)


def annotations(results: Results, folder: PurePath | None = None) -> str:
    """`folder` is where a single student's files are in the repository, if they are in it."""
    commands = [c for submission in results.submissions for c in _commands(submission, folder)]
    return "".join(f"{command}\n" for command in commands[:_ANNOTATIONS])


def _student(submission: Submission) -> Iterator[str]:
    yield f"{_code(submission.student)}: **{_total(submission)}**\n\n"
    yield from map(_fenced, filter(None, text.preamble(submission)))
    yield "| Question | Result | Points |\n|---|---|--:|\n"
    for q in submission.questions:
        result = q.status.replace("-", " ")
        yield f"| {_escaped(text.heading(q))} | {result} | {text.verdict(q)} |\n"
    for q in submission.questions:
        if q.feedback:
            yield f"\n### {_escaped(text.heading(q))}\n\n{_fenced(text.explanation(q))}"


def _class(submissions: list[Submission]) -> Iterator[str]:
    yield "| Student | Points | Questions with a mistake |\n|---|--:|---|\n"
    for submission in submissions:
        student = _code(submission.student).replace("|", r"\|")
        wrong = ", ".join(q.id for q in _failed(submission))
        yield f"| {student} | {_total(submission)} | {_escaped(wrong)} |\n"


def _total(submission: Submission) -> str:
    bonus = f", and a bonus of {points(submission.bonus)}" if submission.bonus else ""
    return text.out_of(submission.automatic, submission.max_score) + bonus


def _failed(submission: Submission) -> list[QuestionResult]:
    return [q for q in submission.questions if q.score is not None and not q.is_fine]


def _escaped(words: str) -> str:
    """For the author's words. A student's go in code, where GitHub links no @name or address."""
    return re.sub(r"([\\`*_~\[\]<>&|#$])", r"\\\1", one_line(words))


def _code(words: str) -> str:
    words = shortened(one_line(words), 200)
    ticks = _more_ticks(words)
    return f"{ticks} {words} {ticks}"


def _fenced(words: str) -> str:
    fence = "``" + _more_ticks(words)
    return f"{fence}text\n{printable(words).rstrip()}\n{fence}\n\n"


def _more_ticks(words: str) -> str:
    return "`" * (max(map(len, re.findall("`+", words)), default=0) + 1)


def _commands(submission: Submission, folder: PurePath | None) -> Iterator[str]:
    if submission.problem:
        yield _command("error", submission.problem, title=f"{submission.student}: not graded")
    for q in _failed(submission):
        title = f"{submission.student}: {' '.join(text.heading(q).split())}, {text.verdict(q)}"
        place, fault = {}, q.suspect or q
        if folder is not None and fault.file:
            place["file"] = (folder / fault.file).as_posix()
            if not fault.file.endswith(".ipynb"):  # its lines are counted in the cells' code
                place["line"] = str(fault.line)
        counts = q.max_score and not q.bonus
        yield _command("error" if counts else "warning", q.feedback, **place, title=title)


def _command(level: str, message: str, **properties: str) -> str:
    pairs = ",".join(f"{key}={_encoded(value, also=':,')}" for key, value in properties.items())
    return f"::{level} {pairs}::{_encoded(shortened(message, _MESSAGE))}"


def _encoded(words: str, also: str = "") -> str:
    return defused(printable(words)).translate({ord(c): f"%{ord(c):02X}" for c in "%\n" + also})
