"""Grading by the public checks, and saying no more than they can show."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec import structs

from grader.assignment.config import Question
from grader.assignment.suite import Suite
from grader.errors import GraderError, InputError
from grader.reports import text
from grader.results import QuestionResult, Status, Submission
from grader.sandbox.sandboxes import Unconfined
from grader.scoring.grader import Files, Grader, program_in
from grader.selfcheck.unpacked import UnpackedHandout
from grader.text import listed, points

_ADVICE = (
    "These are the points that can be checked here. It is advice, not a grade.\n"
    "Grading uses other inputs, and more checks."
)


def unjudged(suite: Suite, question: Question) -> list[str]:
    """Its functions whose values no public check looks at."""
    judged = {name for check in suite.checks if check.options.weight for name in check.functions}
    return [name for name in question.names if name not in judged and not question.provided]


@dataclass
class Advice:
    suite: Suite
    submission: Submission

    @property
    def results(self) -> dict[str, QuestionResult]:
        return {r.id: r for r in self.submission.questions if r.status is not Status.MANUAL}

    def is_open(self, result: QuestionResult) -> bool:
        """Whether nothing wrong was seen, but neither could it be shown to be right."""
        return result.status is Status.PASSED and bool(self._unjudged(result))

    def reaches(self, percent: float) -> bool:
        return self._settled.reaches(percent)

    @property
    def _settled(self) -> Submission:
        """With no automatic points for what cannot be checked here."""
        questions = [
            structs.replace(result, score=0, max_score=0) if self.is_open(result) else result
            for result in self.submission.questions
        ]
        most = sum(result.max_score for result in questions if not result.bonus)
        return structs.replace(self.submission, questions=questions, max_score=most)

    def question(self, result: QuestionResult) -> str:
        if not self.is_open(result):
            return text.question(result)
        names = self._unjudged(result)
        formed = {name for check in self.suite.checks for name in check.functions}
        if formed.issuperset(names):
            verdict, found = "form only", f"The answer of {listed(names)} has the right form."
        else:
            verdict, found = "not checked", f"No check here covers {listed(names)}."
        later = (
            f"Whether it is right, for {points(result.max_score)} points, shows only when graded."
        )
        return text.block(text.heading(result), verdict, [text.prose(f"{found} {later}")])

    def report(self) -> str:
        totals = [text.line(*total) for total in text.subtotals(self._settled).items()]
        questions = map(self.question, self.results.values())
        return text.paragraphs(
            [*text.preamble(self.submission), *questions, "\n".join([*totals, _ADVICE])]
        )

    def _unjudged(self, result: QuestionResult) -> list[str]:
        questions = self.suite.config.questions
        return unjudged(self.suite, next(q for q in questions if q.id == result.id))


def advise(handout: UnpackedHandout, files: Files, only: Collection[str] | None = None) -> Advice:
    """`only` holds ids of questions. Raises InputError where the files cannot be graded."""
    with Grader(handout.assignment, Unconfined()) as grader:
        submission = grader.grade(files, only, unread=handout.unread)
    statuses = {result.status for result in submission.questions}
    if Status.NOT_GRADED in statuses and not submission.code:
        raise InputError(submission.problem)
    if Status.GRADER_ERROR in statuses and not submission.code:
        raise GraderError(submission.problem)
    return Advice(handout.suite, submission)


def questions_named(suite: Suite, names: Iterable[str]) -> set[str]:
    """The ids of the questions that go by these ids or functions, in any letter case."""
    questions, ids = suite.config.questions, set()
    for name in names:
        found = [q for q in questions if name in (q.id, *q.names)] or [
            q for q in questions if name.lower() in map(str.lower, (q.id, *q.names))
        ]
        if not found:
            known = ", ".join(question.id for question in questions if question.names)
            raise InputError(f"{name} is no file, question or function. The questions are {known}.")
        if not found[0].names:
            raise InputError(f"question {found[0].id} is written, so there is no code to check.")
        ids.add(found[0].id)
    return ids


def at(handout: UnpackedHandout, path: Path) -> tuple[Files, set[str] | None]:
    """The files to check for a path, and the questions, where it is only some of them."""
    path = path.resolve()
    if path in (handout.top, handout.folder):
        return handout.read(), None
    if path.is_file() and path.is_relative_to(handout.folder):
        # One of the graded files may call the others, so they all come along.
        files, name = handout.read(), path.relative_to(handout.top).as_posix()
        program = program_in(files, handout.suite)
        if name in program.defined_in.values():
            defined = program.sources[name].definitions
            asked = [f.name for f in handout.suite.functions.values() if f.top in defined]
            return files, questions_named(handout.suite, asked)
    return handout.read(path), None
