"""From a hand-in's files to its Submission record."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from grader.assignment.suite import Suite
from grader.checking.exam import Exam
from grader.checking.judge import judge
from grader.checking.student import Sandboxed, Student
from grader.errors import GraderError, InputError
from grader.languages.file_selection import select_files
from grader.languages.known import LANGUAGES
from grader.languages.python import packages
from grader.languages.sources import Program
from grader.results import Origin, QuestionResult, Status, Submission
from grader.sandbox import canary
from grader.sandbox.sandboxes import Confined, Sandbox
from grader.text import printable


def confined(allowed_packages: Sequence[str], private: Sequence[Path]) -> Sandbox:
    """A sandbox that has been shown to keep the `private` paths from student code."""
    sandbox = Confined(private)
    try:
        canary.prove(sandbox, packages.launch(tuple(allowed_packages)))
    except BaseException:
        sandbox.close()
        raise
    return sandbox


def program_in(files: Mapping[str, bytes], suite: Suite) -> Program:
    """Raises InputError where the files cannot be graded."""
    return select_files(files, suite.name, list(suite.functions.values()), list(LANGUAGES.values()))


def grade(
    exam: Exam,
    sandbox: Sandbox,
    origin: Origin,
    files: Mapping[str, bytes],
    only: Collection[str] | None = None,
    running: type[Sandboxed] = Sandboxed,
) -> Submission:
    """Never raises for one student's sake: what goes wrong is in the record."""
    try:
        program = program_in(files, exam.suite)
        with running(program, exam.suite.rules, sandbox) as student:
            _require_provided(student, exam.suite)
            questions = judge(exam, student, only)
    except InputError as error:
        return ungraded(exam.suite, origin, Status.NOT_GRADED, str(error))
    except Exception as error:
        cause = str(error) if isinstance(error, GraderError) else f"{type(error).__name__}: {error}"
        return ungraded(exam.suite, origin, Status.GRADER_ERROR, f"The grader failed: {cause}")
    broken = [question.id for question in questions if question.score is None]
    syntax = [note for source in program.sources.values() for note in source.notes]
    return Submission(
        student=origin.student,
        score=None if broken else round(sum(q.score or 0 for q in questions), 6),
        max_score=sum(question.max_score for question in questions if not question.bonus),
        questions=questions,
        origin=origin,
        problem=f"The grader failed on question {', '.join(broken)}." if broken else "",
        notes=[printable(note) for note in [*program.notes, *syntax, *student.notes]],
        code={path: source.text for path, source in program.sources.items()},
    )


def _require_provided(student: Student, suite: Suite) -> None:
    """A provided function that the author never wrote in their language is not their fault."""
    given = [f for f in suite.functions.values() if f.provided and not student.has(f.name)]
    for name in student.program.defined_in:
        language = student.language(name)
        for function in (f for f in given if language.name not in f.provided):
            if function.name in student.called_by(name):
                raise InputError(
                    f"{name} calls the provided {function.name}, and the assignment has no "
                    f"provided/{function.name}{language.suffixes[0]}. Staff must add it."
                )


def ungraded(suite: Suite, origin: Origin, status: Status, problem: str) -> Submission:
    questions = [
        QuestionResult(
            id=question.id,
            title=question.title,
            score=None if question.functions else 0,
            max_score=question.points,
            status=status if question.functions else Status.MANUAL,
            manual_points=question.manual,
            bonus=question.bonus,
        )
        for question in suite.config.questions
    ]
    return Submission(
        student=origin.student,
        score=None,
        max_score=suite.config.max_score,
        questions=questions,
        origin=origin,
        problem=printable(problem),
    )
