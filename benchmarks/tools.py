"""Each grader, set up as its own manual says, for the class in the folder `class`."""

import json
import runpy
import shutil
import sqlite3
import sys
from abc import ABC, abstractmethod
from contextlib import closing
from functools import cache
from pathlib import Path
from textwrap import indent

import numpy as np

from benchmarks import HW2, ROOT
from benchmarks.measure import Command, Cost, measure
from grader import results

_X, _Y = "np.array([[0., 1.], [1., 1.], [1., 0.], [0., 0.]])", "np.array([1., 1., 2., 1.])"
_DOZEN = [
    "bayes_posterior(0.3, 0.6, 0.2)",
    "is_independent(np.array([[0.1, 0.4], [0.1, 0.4]]))",
    "is_conditionally_independent(np.full((2, 2, 2), 0.125))",
    "conditional_expectation(np.array([[0.1, 0.4], [0.3, 0.2]]), 1)",
    "bernoulli_log_likelihood(np.array([1., 0., 1.]), 0.7)",
    "bernoulli_mle(np.array([1., 0., 1.]))",
    "binomial_log_likelihood(np.array([1., 3.]), 5, 0.3)",
    "binomial_mle(np.array([1., 3.]), 5)",
    "parameter_counts(5)",
    f"NB_XGivenY({_X}, {_Y})",
    f"NB_YPrior({_Y})",
    f"NB_Classify(np.array([[0.2, 0.7], [0.9, 0.1]]), 0.6, {_X})",
]


@cache
def dozen_checks() -> list[str]:
    right = runpy.run_path(str(HW2 / "solution.py"))
    return [f"assert np.allclose({c}, {np.asarray(eval(c, right)).tolist()})" for c in _DOZEN]


class Tool(ABC):
    title: str
    environment = ""  # of a rival: its name in install.ENVIRONMENTS

    def __init__(self, folder: Path, rivals: Path, jobs: int, assignment: Path = HW2) -> None:
        self.assignment = assignment  # only ours can grade another
        self.folder, self.bin, self.jobs = folder, rivals / self.environment / "bin", jobs
        self.students = sorted(path.name for path in (folder / "class").iterdir())

    @abstractmethod
    def grade(self) -> Cost:
        """The cost of grading alone. Writing the tests and building the grader are left out."""

    @abstractmethod
    def full_marks(self, student: str) -> bool: ...

    def run(self, *command: str | Path) -> Cost:
        return measure(command, self.folder, {"PYTHONPATH": str(ROOT)})

    def run_rival(self, command: Command) -> Cost:
        """With a home of its own, where Jupyter and Hypothesis keep their caches."""
        (home := self.folder.with_name("home")).mkdir(exist_ok=True)
        environment = dict.fromkeys(("HOME", "HYPOTHESIS_STORAGE_DIRECTORY"), str(home))
        environment |= {"PATH": f"{self.bin}:/usr/bin:/bin", "PYTHONPATH": ""}
        return measure(command, self.folder, environment)

    def run_for_each(self, script: str) -> Cost:
        """A shell command in each student's folder."""
        self.write("students", "\n".join(self.students))
        each = ["xargs", "--arg-file=students", "-I{}", f"--max-procs={self.jobs}"]
        return self.run_rival([*each, "sh", "-c", f"cd class/{{}} && {script}"])

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, "utf-8")

    def read(self, name: str) -> str:
        return (self.folder / name).read_text("utf-8")

    def passed_all(self, results_file: str) -> bool:
        """Going by a file in Gradescope's format."""
        tests = json.loads(self.read(results_file))["tests"]
        return bool(sum(test.get("score", 0) for test in tests) == len(_DOZEN))


class Ours(Tool):
    title = "mlgrader"

    def grade(self) -> Cost:
        grade = sys.executable, "-m", "grader", "grade"
        cost = self.run(*grade, self.assignment, "class", "--out", "out", "--jobs", str(self.jobs))
        self._full = {
            submission.student
            for submission in results.load(self.folder / "out").submissions
            if all(q.status in ("passed", "manual") for q in submission.questions)
        }
        return cost

    def full_marks(self, student: str) -> bool:
        return student in self._full


class BareChecks(Tool):
    title = "the checks alone"

    def grade(self) -> Cost:
        return self.run(sys.executable, "-m", "benchmarks.bare_checks", "class")

    def full_marks(self, student: str) -> bool:
        return bool(json.loads(self.read("scores.json"))[student] == 1)


class PlainPytest(Tool):
    title = "pytest + Hypothesis"
    environment = "pytest"

    def grade(self) -> Cost:
        for source in (
            HW2 / "solution.py",
            HW2 / "strategies.py",
            ROOT / "benchmarks/properties.py",
        ):
            shutil.copy(source, self.folder)
        pytest = "python -m pytest -q -p no:cacheprovider ../../properties.py"
        return self.run_for_each(f"{pytest} > log; echo $? > status")

    def full_marks(self, student: str) -> bool:
        return self.read(f"class/{student}/status") == "0\n"


class GradescopeUtils(Tool):
    title = "gradescope-utils"
    environment = "gradescope"
    _RUNNER = """
import sys, unittest
import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
sys.path.insert(0, ".")
from hw2 import *

class Checks(unittest.TestCase):
{}
with open("results.json", "w") as file:
    JSONTestRunner(stream=file).run(unittest.defaultTestLoader.loadTestsFromTestCase(Checks))
"""

    def grade(self) -> Cost:
        tests = [f"@weight(1)\ndef test_{n}(self):\n {c}\n" for n, c in enumerate(dozen_checks())]
        self.write("run_tests.py", self._RUNNER.format(indent("".join(tests), "    ")))
        return self.run_for_each("python ../../run_tests.py")

    def full_marks(self, student: str) -> bool:
        return self.passed_all(f"class/{student}/results.json")


class Otter(Tool):
    title = "Otter, `otter run`"
    environment = "otter"

    def grade(self) -> Cost:
        self.generate()
        return self.run_for_each("otter run --no-logo --autograder ../../autograder.zip hw2.py")

    def generate(self) -> None:
        for number, check in enumerate(dozen_checks()):
            suite = {"type": "doctest", "cases": [{"code": f">>> import numpy as np; {check}"}]}
            test = {"name": f"q{number}", "points": 1, "suites": [suite]}
            self.write(f"tests/q{number}.py", f"OK_FORMAT = True\ntest = {test!r}\n")
        self.run_rival([self.bin / "otter", "generate", "--output-path", "autograder.zip"])

    def full_marks(self, student: str) -> bool:
        return self.passed_all(f"class/{student}/results.json")


class OtterLibrary(Otter):
    """Spares Otter its imports for every student after the first."""

    title = "Otter, called from one process"
    _LOOP = """
from pathlib import Path
from otter.run import main
for home in sorted(Path("class").resolve().iterdir()):
    main(str(home / "hw2.py"), output_dir=str(home), no_logo=True)
"""

    def grade(self) -> Cost:
        self.generate()
        return self.run_rival([self.bin / "python", "-c", self._LOOP])


class Nbgrader(Tool):
    title = "nbgrader"
    environment = "nbgrader"

    def grade(self) -> Cost:
        self.write("source/hw2/hw2.ipynb", self._notebook("pass"))
        self.run_rival([self.bin / "nbgrader", "generate_assignment", "hw2"])
        for student in self.students:
            code = self.read(f"class/{student}/hw2.py")
            self.write(f"submitted/{student}/hw2/hw2.ipynb", self._notebook(code))
        return self.run_rival([self.bin / "nbgrader", "autograde", "hw2"])

    def full_marks(self, student: str) -> bool:
        query = """
            select sum(auto_score) from grade
            join submitted_notebook n on n.id = grade.notebook_id
            join submitted_assignment a on a.id = n.assignment_id where student_id = ?
        """
        with closing(sqlite3.connect(self.folder / "gradebook.db")) as gradebook:
            return bool(gradebook.execute(query, [student]).fetchone()[0] == len(_DOZEN))

    @staticmethod
    def _notebook(code: str) -> str:
        def cell(name: str, source: str, is_test: bool) -> dict[str, object]:
            role = {"grade": is_test, "locked": is_test, "solution": not is_test, "task": False}
            marks = {"grade_id": name, "schema_version": 3} | ({"points": 1} if is_test else {})
            empty = {"cell_type": "code", "execution_count": None, "outputs": list[str]()}
            return {**empty, "source": source, "metadata": {"nbgrader": {**role, **marks}}}

        tests = [cell(f"q{n}", check, True) for n, check in enumerate(dozen_checks())]
        cells = [cell("answer", f"import numpy as np\n{code}", False), *tests]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
        return json.dumps({"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4})


RIVALS: list[type[Tool]] = [PlainPytest, GradescopeUtils, Otter, OtterLibrary, Nbgrader]
