"""One process's share of a class: an open exam and a proven sandbox, used for many students."""

from dataclasses import dataclass
from pathlib import Path

from grader import intake
from grader.checking import grading
from grader.checking.exam import open_exam
from grader.errors import InputError
from grader.files import write_atomically
from grader.results import Status, Submission
from grader.sandbox.sandboxes import Unconfined


@dataclass(frozen=True)
class Setup:
    assignment: Path
    cases: Path
    out: Path
    private: list[Path]
    confined: bool


class Bench:
    def __init__(self, setup: Setup) -> None:
        self._out = setup.out
        self.exam = open_exam(setup.assignment, setup.cases)
        packages = self.exam.suite.config.packages
        self.sandbox = grading.confined(packages, setup.private) if setup.confined else Unconfined()

    def grade(self, handin: intake.Handin, file_name: str) -> Submission:
        try:
            files = handin.read()
        except InputError as error:
            return grading.ungraded(self.exam.suite, handin.origin, Status.NOT_GRADED, str(error))
        submission = grading.grade(self.exam, self.sandbox, handin.origin, files)
        for path, content in intake.writeups(files).items():
            submission.writeups.append(copy := f"writeups/{file_name}/{path}")
            write_atomically(self._out / copy, content)
        return submission

    def close(self) -> None:
        self.sandbox.close()
