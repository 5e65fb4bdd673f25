"""Made-up classes. No two submissions are the same, so no cache can help."""

import ast
import random
import re
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks import HW2, ROOT
from grader.assignment import config, excerpts
from grader.languages.python import packages

SOLUTION = HW2 / "solution.py"
# Written apart from the reference, so that its numbers are not always the same to the last bit.
RIGHT = ROOT / "submissions/hw2/sample-01-all-right/hw2.py"
HANGING = RIGHT.read_bytes() + b"\ndef NB_YPrior(yTrain):\n    while True:\n        pass\n"


@dataclass(frozen=True)
class Kind:
    title: str
    wrong: int = 0  # of every five students
    octave: bool = False
    every_style: bool = False  # the alternative solutions in turn, and not one vectorised answer
    assignment: Path = HW2  # in any other, everyone hands in the solution

    @property
    def can_run(self) -> bool:
        """Whether this machine has what the class needs."""
        has_packages = all(map(packages.version, config.read(self.assignment).packages))
        return has_packages and bool(not self.octave or shutil.which("octave-cli"))

    def is_right(self, number: int) -> bool:
        return number % 5 >= self.wrong

    def write(self, folder: Path, size: int) -> None:
        """A larger class begins with the students of a smaller one."""
        for number in range(size):
            (home := folder / f"sample-{number:04}").mkdir(parents=True, exist_ok=True)
            for name, text in self._files(number).items():
                (home / name).write_text(text, "utf-8")

    def _files(self, number: int) -> dict[str, str]:
        if self.assignment != HW2:
            text = (self.assignment / "solution.py").read_text("utf-8")
            return {"answers.py": f"{text}\nSTUDENT = {number}\n"}
        if self.octave:
            files = HW2.glob("alternatives/octave/*.m")
            return {path.name: f"{path.read_text('utf-8')}% {number}\n" for path in files}
        styles = [RIGHT, *sorted(HW2.glob("alternatives/*.py")) * self.every_style]
        if not self.is_right(number):
            text = f"{RIGHT.read_text('utf-8')}\n{random.Random(number).choice(_mistakes())}"
        else:
            text = styles[number % len(styles)].read_text("utf-8")
        return {"hw2.py": f"{text}\nSTUDENT = {number}\n"}


_OTHERS = ROOT / "benchmarks/assignments"
KINDS = {
    "right": Kind("Right answers"),
    "mixed": Kind("40% wrong", wrong=2),
    "octave": Kind("Right answers in Octave", octave=True),
    "pytorch": Kind("Right answers with PyTorch", assignment=_OTHERS / "pytorch"),
    "scikit-learn": Kind("Right answers with scikit-learn", assignment=_OTHERS / "scikit_learn"),
}


@cache
def _mistakes() -> list[str]:
    """hw2's known mistakes, each as code that replaces one function of the solution."""
    solution = ast.parse(SOLUTION.read_bytes()).body
    taken = {n for s in solution for n in excerpts.defined_by(s)}
    theirs = {n for s in ast.parse(RIGHT.read_bytes()).body for n in excerpts.defined_by(s)}
    helpers = [s for s in solution if not excerpts.defined_by(s) & theirs]
    found = []
    for path in sorted(HW2.glob("mistakes/*.py")):
        body = [s for s in ast.parse(path.read_bytes()).body if not _imports_solution(s)]
        marked = {}
        for node in body:
            match node:
                case ast.FunctionDef(decorator_list=[ast.Call(args=[ast.Constant(str(target))])]):
                    marked[node.name] = target
            if isinstance(node, ast.FunctionDef):
                node.decorator_list = []
        for name, function in marked.items():
            needed = excerpts.needed(body, [name])
            defined = {n for statement in needed for n in excerpts.defined_by(statement)}
            text = "\n".join(map(ast.unparse, needed)).replace(f"def {name}(", f"def {function}(")
            # Some wrap the right function, which a student would not have beside their own.
            if f"solution.{function}(" not in text and defined & taken <= {"np", "gammaln"}:
                borrowed = excerpts.needed(helpers, re.findall(r"solution\.(\w+)", text))
                found.append(excerpts.text_of(borrowed) + text.replace("solution.", ""))
    return found


def _imports_solution(statement: ast.stmt) -> bool:
    return ast.unparse(statement).startswith(("import solution", "from solution "))
