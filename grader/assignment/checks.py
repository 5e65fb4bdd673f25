"""How a check must be written. Drawing the cases and plain pytest hold it to the same rules."""

from pathlib import Path

from grader.assignment.config import FILE, Config, Question
from grader.authoring import AnyFunction, Options, options_of
from grader.errors import InputError


def options(test: AnyFunction, path: Path, config: Config) -> tuple[Options, Question]:
    where, found = f"{path}: {test.__name__}", options_of(test)
    if found is None:
        raise InputError(f'{where} belongs to no question. Put @check("ID") above it.')
    questions = {question.id: question for question in config.questions}
    if found.question not in questions:
        raise InputError(
            f"{where} is a check of question {found.question}, which {FILE} does not list. "
            f"It has {', '.join(questions)}."
        )
    return found, questions[found.question]


def require_own(question: Question, function: str, config: Config) -> None:
    """`student` may be asked only for the functions of the check's own question."""
    if function in question.functions:
        return
    own = ", ".join(question.functions) or f"none in {FILE}"
    advice = " Take it from `reference`, so that one mistake costs points once."
    raise AttributeError(
        f"{function} is not a function of question {question.id}, which has {own}."
        + advice * (function in config.functions)
    )
