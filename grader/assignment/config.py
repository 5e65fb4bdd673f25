"""assignment.toml: the questions, their points, and the rules."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from grader import settings
from grader.authoring import AnyFunction, CheckOptions, options_of
from grader.errors import InputError
from grader.languages.known import LANGUAGES
from grader.sandbox.launch import Limits
from grader.text import listed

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
    variables: list[str] = []
    programs: list[str] = []
    forbid: list[str] = []

    @property
    def names(self) -> list[str]:
        """All that it asks for in code."""
        return self.functions + self.variables + self.programs

    def __post_init__(self) -> None:
        self.title = self.title or ", ".join(self.names)
        if self.points and not self.names:
            raise ValueError(
                f"question {self.id} has automatic points but no functions, variables or programs"
            )
        if self.variables and self.forbid:
            raise ValueError(
                f"question {self.id} cannot forbid calls, since there is no telling which lines "
                "work out a variable. Ask for a function"
            )
        if self.provided and (self.variables or self.programs):
            raise ValueError(f"question {self.id} is provided, which only functions can be")
        if others := [name for name in self.programs if not name.endswith(".py")]:
            raise ValueError(f"the program {others[0]} must be a Python file, named in full")
        if self.points and self.provided:
            raise ValueError(f"question {self.id} is provided, so it cannot be worth points")


class Config(Struct, forbid_unknown_fields=True):
    questions: Annotated[list[Question], Meta(min_length=1)] = field(name="question")
    title: str = ""
    packages: list[str] = field(default_factory=lambda: ["numpy", "scipy"])
    data: str = ""
    limits: Limits = Limits()
    languages: list[str] = []  # by default, every one that the checks suit

    def __post_init__(self) -> None:
        self.languages = [name.lower() for name in self.languages]
        if unknown := [name for name in self.languages if name not in LANGUAGES]:
            raise ValueError(f"{unknown[0]} is not among the languages, {listed([*LANGUAGES])}")
        ids = [question.id.lower() for question in self.questions]
        for kind, names in [("question", ids), ("function", self.names)]:
            if repeated := [name for name, count in Counter(names).items() if count > 1]:
                raise ValueError(f"the {kind} {repeated[0]} is listed twice")

    @property
    def names(self) -> list[str]:
        return [name for question in self.questions for name in question.names]

    @property
    def written_points(self) -> dict[str, float]:
        return {question.id: question.manual for question in self.questions}

    @property
    def variables(self) -> list[str]:
        return [name for question in self.questions for name in question.variables]

    @property
    def forbidden(self) -> list[str]:
        return sorted({name for question in self.questions for name in question.forbid})

    def question(self, id: str) -> Question:
        return next(question for question in self.questions if question.id == id)

    @property
    def max_score(self) -> float:
        return sum(question.points for question in self.questions if not question.bonus)

    def question_of(self, function: str) -> Question:
        return next(question for question in self.questions if function in question.names)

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


def find(assignment: str) -> Path:
    """The folder of an assignment given by its path, or by its name under reference/."""
    for folder in (Path(assignment), Path("reference", assignment)):
        if (folder / FILE).is_file():
            return folder.resolve()
    known = ", ".join(sorted(path.parent.name for path in Path("reference").glob(f"*/{FILE}")))
    advice = "Run this from your course's folder, or start a course with `grader new DIR`."
    raise InputError(
        f"neither {assignment} nor {Path('reference', assignment)} holds an {FILE}. "
        + (f"The assignments here are {known}." if known else advice)
    )


def read(folder: Path) -> Config:
    return settings.read(folder / FILE, Config)
