"""assignment.toml: the questions, their points, and the rules."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from grader import settings
from grader.authoring import AnyFunction, CheckOptions, options_of
from grader.errors import InputError
from grader.sandbox.launch import Limits

FILE = "assignment.toml"
Points = Annotated[float, Meta(ge=0, le=1e6)]


class Question(Struct, forbid_unknown_fields=True):
    id: Annotated[str, Meta(min_length=1)]
    title: str = ""
    functions: list[str] = []
    points: Points = 0
    manual: Points = 0
    bonus: bool = False
    provided: bool = False

    def __post_init__(self) -> None:
        self.title = self.title or ", ".join(self.functions)
        if self.points and not self.functions:
            raise ValueError(f"question {self.id} has automatic points but no functions")
        if self.points and self.provided:
            raise ValueError(f"question {self.id} is provided, so it cannot be worth points")


class Config(Struct, forbid_unknown_fields=True):
    questions: Annotated[list[Question], Meta(min_length=1)] = field(name="question")
    title: str = ""
    packages: list[str] = field(default_factory=lambda: ["numpy", "scipy"])
    data: str = ""
    limits: Limits = Limits()

    def __post_init__(self) -> None:
        ids = [question.id.lower() for question in self.questions]
        for kind, names in [("question", ids), ("function", self.functions)]:
            if repeated := [name for name, count in Counter(names).items() if count > 1]:
                raise ValueError(f"the {kind} {repeated[0]} is listed twice")

    @property
    def functions(self) -> list[str]:
        return [name for question in self.questions for name in question.functions]

    @property
    def max_score(self) -> float:
        return sum(question.points for question in self.questions if not question.bonus)

    def question_of(self, function: str) -> Question:
        return next(question for question in self.questions if function in question.functions)

    def place_of(self, test: AnyFunction, path: Path) -> tuple[CheckOptions, Question]:
        """A check's options and its question."""
        where, options = f"{path}: {test.__name__}", options_of(test)
        if options is None:
            raise InputError(f'{where} belongs to no question. Put @check("ID") above it.')
        questions = {question.id: question for question in self.questions}
        if options.question not in questions:
            raise InputError(
                f"{where} is a check of question {options.question}, which {FILE} does not list. "
                f"It has {', '.join(questions)}."
            )
        return options, questions[options.question]

    def require_own(self, question: Question, function: str) -> None:
        """`student` may be asked only for the functions of the check's own question."""
        if function in question.functions:
            return
        own = ", ".join(question.functions) or f"none in {FILE}"
        advice = " Take it from `reference`, so that one mistake costs points once."
        raise AttributeError(
            f"{function} is not a function of question {question.id}, which has {own}."
            + advice * (function in self.functions)
        )


def find(assignment: str) -> Path:
    """The folder of an assignment given by its path, or by its name under reference/."""
    for folder in (Path(assignment), Path("reference", assignment)):
        if (folder / FILE).is_file():
            return folder.resolve()
    known = ", ".join(sorted(path.parent.name for path in Path("reference").glob(f"*/{FILE}")))
    raise InputError(
        f"neither {assignment} nor {Path('reference', assignment)} holds an {FILE}. "
        + (f"The assignments here are {known}." if known else "`grader new DIR` starts a course.")
    )


def read(folder: Path) -> Config:
    return settings.read(folder / FILE, Config)
