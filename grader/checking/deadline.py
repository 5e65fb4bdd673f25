"""Grading within a time that a platform sets, and keeping what was settled when it runs out."""

import time
from collections.abc import Iterator, Mapping

from msgspec import structs

from grader.checking import grading
from grader.checking.exam import Exam
from grader.checking.student import Sandboxed
from grader.languages.adapter import Reply
from grader.results import Origin, QuestionResult, Status, Submission
from grader.sandbox.sandboxes import Sandbox
from grader.text import listed


def grade_before(
    deadline: float, exam: Exam, sandbox: Sandbox, origin: Origin, files: Mapping[str, bytes]
) -> Submission:
    """No answer is waited for after `deadline`, by time.monotonic, but the one under way."""
    unfinished: set[str] = set()

    class Hurried(Sandboxed):
        def _run(self, name: str, calls: list[bytes]) -> Iterator[Reply]:
            replies = super()._run(name, calls)
            while time.monotonic() < deadline:
                yield next(replies)
            unfinished.add(name)
            yield Reply(None, Status.OUT_OF_TIME, f"No time was left to call {name}.")

    submission = grading.grade(exam, sandbox, origin, files, running=Hurried)
    suite = exam.suite
    # Without an earlier function's answers, follow-through credit cannot be decided either.
    affected = {
        question.id
        for question in suite.config.questions
        if any(unfinished & {name, *suite.builds_on[name]} for name in question.functions)
    }
    lost = [q.id for q in submission.questions if q.id in affected and q.status != Status.PASSED]
    if not lost:
        return submission
    return structs.replace(
        submission,
        score=None,
        questions=[_withheld(q) if q.id in lost else q for q in submission.questions],
        problem=f"The job's time ran out before it had graded {listed(lost)}. Make your slowest "
        f"functions faster, and hand in again. {submission.problem}".strip(),
    )


def _withheld(question: QuestionResult) -> QuestionResult:
    return structs.replace(
        question,
        score=None,
        status=Status.NOT_GRADED,
        mistakes=[],
        feedback="",
        checks=[],
        pattern="",
    )
