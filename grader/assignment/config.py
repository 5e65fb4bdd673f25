"""assignment.toml: the questions, their points, and the rules."""

import difflib
import re
import tomllib
from collections import Counter
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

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
    path = folder / FILE
    try:
        return msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), Config)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {_located(str(error))}{_advice(str(error))}") from None


def _located(error: str) -> str:
    """msgspec counts from 0, and writes a place as `$.question[0].id`."""

    def place(at: re.Match[str]) -> str:
        return f", {f'at `{at[2]}` ' * bool(at[2])}in [[question]] number {int(at[1]) + 1}"

    return re.sub(r" - at `\$\.question\[(\d+)\]\.?(.*?)`", place, error).replace("`$.", "`")


def _advice(error: str) -> str:
    if "Expected `str`" in error:
        return '. Put it in quotes, as in id = "1.2".'
    if "Expected `array`, got `str`" in error:
        return '. Put it in brackets, as in functions = ["mean"].'
    if "Expected `array`, got `object`" in error:
        return ". Write [[question]], with double brackets."
    if unknown := re.search("unknown field `(.*?)`", error):
        keys = [key for kind in (Config, Question, Limits) for key in kind.__struct_encode_fields__]
        for close in difflib.get_close_matches(unknown[1].lower(), keys, n=1):
            if close != unknown[1]:
                return f". Did you mean `{close}`?"
            if close in Config.__struct_encode_fields__:
                return ". It belongs at the top of the file, above every [heading]."
            return f". It belongs under {'[limits]' if hasattr(Limits, close) else '[[question]]'}."
    return ""
