"""How many wrong functions are explained, and at what cost. Prints Markdown."""

import argparse
import shutil
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from benchmarks import ROOT
from benchmarks.measure import heading, machine, measure, row
from grader import results
from grader.feedback import Role
from grader.results import QuestionResult

_SETS = Path(__file__).with_name("wrong_functions")
_OUTCOMES = ["Named", "Located", "Among the lines shown", "Wrong line", "Neither"]


class Case(msgspec.Struct):
    name: str
    function: str
    code: str
    fix: list[tuple[str, str]]  # each text that is wrong, and what it should be

    @property
    def fixed(self) -> str:
        code = self.code
        for old, new in self.fix:
            code = code.replace(old, new)
        return code

    def is_faulty(self, line: str) -> bool:
        """Whether the fix touches that line, or puts the same statement somewhere else."""
        lines, touched = self.code.split("\n"), list[str]()
        for old, new in self.fix:
            first = self.code.count("\n", 0, self.code.index(old))
            touched += lines[first : first + old.rstrip("\n").count("\n") + 1] + new.split("\n")
        return line.strip() in map(str.strip, touched)


@dataclass
class Graded:
    questions: dict[str, tuple[QuestionResult | None, str]]  # that failed, with its suspect line
    cpu: float


def grade(assignment: Path, language: str, codes: Iterable[tuple[Case, str]]) -> Graded:
    """A class in which each student has one of these functions, and is right otherwise."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for case, code in codes:
            own = folder / "class" / case.name
            if language == "octave":
                shutil.copytree(assignment / "alternatives" / "octave", own)
                (own / f"{case.function}.m").write_text(code)
            else:
                own.mkdir(parents=True)
                right = (assignment / "solution.py").read_text()
                (own / f"{assignment.name}.py").write_text(f"import math\n{right}\n\n{code}")
        command = [sys.executable, "-m", "grader", "grade", str(assignment)]
        first = min((folder / "class").iterdir())
        measure([*command, first, "--one", "--out", "first"], folder)  # which draws the cases
        cost = measure([*command, "class", "--out", "out"], folder)
        graded = {}
        for submission in results.load(folder / "out").submissions:
            question = next((q for q in submission.questions if not q.is_fine), None)
            at = question.suspect if question else None
            line = submission.code[at.file].split("\n")[at.line - 1] if at else ""
            graded[submission.student] = question, line
    return Graded(graded, cost.cpu)


def outcome(case: Case, question: QuestionResult, suspect: str) -> str:
    shown = [part.text.partition("    ")[2] for part in question.parts if part.role is Role.LINE]
    if suspect and not case.is_faulty(suspect):
        return "Wrong line"
    if question.mistakes or suspect:
        return "Named" if question.mistakes else "Located"
    if any(map(case.is_faulty, shown)):
        return "Among the lines shown"
    return "Wrong line" if shown else "Neither"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=Path, default=_SETS, help="holds hw1-python.toml and so on")
    parser.add_argument("--language", nargs="+", default=["python", "octave"])
    parser.add_argument("--list", action="store_true", help="name those that are not explained")
    options = parser.parse_args()

    print(f"{machine()}.")
    heading("Language", "Known mistakes", "Functions", *_OUTCOMES, "CPU each (s)")
    notes = []
    for language in options.language:
        counts = {"all": Counter[str](), "none": Counter[str]()}
        cpu = dict.fromkeys(counts, 0.0)
        for path in sorted(options.sets.glob(f"*-{language}.toml")):
            suite = tomllib.loads(path.read_text())
            assignment = ROOT / "reference" / suite["assignment"]
            cases = msgspec.convert(suite["case"], list[Case])
            right = grade(assignment, language, [(case, case.fixed) for case in cases])
            with tempfile.TemporaryDirectory() as scratch:
                bare = Path(scratch, assignment.name)
                shutil.copytree(assignment, bare, ignore=shutil.ignore_patterns("mistakes"))
                for known, folder in [("all", assignment), ("none", bare)]:
                    wrong = grade(folder, language, [(case, case.code) for case in cases])
                    cpu[known] += wrong.cpu - right.cpu
                    for case in cases:
                        question, line = wrong.questions[case.name]
                        if question is None:
                            notes.append(f"{case.name} passes every check, and is left out.")
                            continue
                        counts[known][found := outcome(case, question, line)] += 1
                        if options.list and found not in ("Named", "Located"):
                            notes.append(f"{case.name}, with {known}: {found}. {line.strip()}")
            still = [name for name, (question, _) in right.questions.items() if question]
            notes += [f"{name} is still wrong once it is fixed." for name in still]
        for known, found_in in counts.items():
            total = found_in.total()
            shares = [f"{found_in[o]} ({found_in[o] / total:.1%})" for o in _OUTCOMES]
            row(language.title(), known, total, *shares, f"{cpu[known] / total:.2f}")
    print("", *dict.fromkeys(notes), sep="\n")


if __name__ == "__main__":
    main()
