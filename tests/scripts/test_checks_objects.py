"""The code uses a check's own objects and files as it would in one process."""

import pytest
from classroom import failed, parts, score
from recipes import asking, assignment, changed

SOLUTION = """
import copy
import numpy as np
from collections import namedtuple
from pathlib import Path

Rates = namedtuple("Rates", "precision recall")

def reachable(start):
    seen, waiting = {start}, [start]
    while waiting:
        fresh = {state for state in waiting.pop().neighbours() if state not in seen}
        seen |= fresh
        waiting += fresh
    return len(seen)

def look_ahead(counter):
    return copy.deepcopy(counter).step()

def descend(parameters):
    for parameter in parameters:
        parameter.data = parameter.data - parameter.grad

def scale(x, settings):
    return x * settings.factor

def first(items):
    return next(items)

def rates(hits, false, missed):
    return Rates(hits / (hits + false), hits / (hits + missed))

def load(path):
    return np.loadtxt(path, delimiter=",")

def save_sums(source, target):
    target.parent.mkdir(exist_ok=True)
    np.savetxt(target, load(source).sum(axis=1))

def export(paths):
    save_sums(paths[0], Path(paths[1]))
"""
CHECKS = """
from dataclasses import dataclass
from pathlib import Path

@dataclass(frozen=True)
class State:
    at: int
    size: int
    def neighbours(self):
        yield from (State((self.at + step) % self.size, self.size) for step in (1, -1))

@check("reachable")
@pytest.mark.parametrize("size", [3, 5])
def test_equal_states(student, size):
    expect(student.reachable(State(0, size)), size)

class Counter:
    count = 0
    def step(self):
        self.count += 1
        return self.count

@check("look_ahead")
def test_a_copy(student):
    counter = Counter()
    assert (student.look_ahead(counter), counter.step(), student.look_ahead(counter)) == (1, 1, 2)

@dataclass
class Parameter:
    data: np.ndarray
    grad: np.ndarray

@check("descend", in_place=True)
def test_attributes_that_are_set(student):
    parameters = [Parameter(np.array([1.0, n]), np.array([3.0, 1.0])) for n in range(40)]
    student.descend(parameters)
    expect([parameter.data for parameter in parameters], [[-2, n - 1] for n in range(40)])

@dataclass
class Settings:
    factor: float
    _labels: tuple = (8, 6, 7)

@check("scale")
@pytest.mark.parametrize("factor", [2.0, 3.0])
def test_settings(student, reference, factor):
    settings = Settings(factor)
    expect(student.scale(5.0, settings), reference.scale(5.0, settings))

@check("first")
def test_a_generator(student):
    squares = (n * n for n in range(2, 9))
    assert (student.first(squares), next(squares)) == (4, 9)

@check("rates")
@pytest.mark.parametrize("hits", [2, 3])
def test_by_name(student, reference, hits):
    expect(student.rates(hits, 1, 4).recall, hits / (hits + 4))
    expect(student.rates(hits, 1, 4), reference.rates(hits, 1, 4))

@check("load")
def test_a_file_beside_the_checks(student):
    expect(student.load(Path(__file__).with_name("table.csv")), [[5, 6], [7, 9]])

@check("load")
def test_a_file_of_the_case(student, tmp_path):
    (tmp_path / "a.csv").write_text("1,2\\n3,4\\n")
    expect(student.load(str(tmp_path / "a.csv")), [[1, 2], [3, 4]])

@pytest.fixture
def table(tmp_path):
    (tmp_path / "a.csv").write_text("1,2\\n3,4\\n")
    return str(tmp_path / "a.csv")

@check("save_sums", in_place=True)
def test_a_file_that_is_written(student, table, tmp_path):
    student.save_sums(table, tmp_path / "new/sums.txt")
    expect(np.loadtxt(tmp_path / "new/sums.txt"), [3, 7])

@check("export", in_place=True)
def test_paths_in_a_list(student, table, tmp_path):
    student.export([table, str(tmp_path / "sums.txt")])
    expect(np.loadtxt(tmp_path / "sums.txt"), [3, 7])
"""
NAMES = "reachable", "look_ahead", "descend", "scale", "first", "rates", "load", "save_sums"
NAMES += ("export",)
FILES = {"solution.py": SOLUTION, "test_it.py": CHECKS, "table.csv": "5,6\n7,9\n"}
HOMEWORK = assignment(FILES | {"assignment.toml": asking(*NAMES)})
STEP, SCALE = "parameter.data = parameter.data - parameter.grad", "return x * settings.factor"


def scored(*changes):
    return score(changed({"hw.py": SOLUTION}, *changes), HOMEWORK)


@pytest.mark.parametrize(
    "changes",
    [
        (),
        (STEP, "parameter.data -= parameter.grad"),
        (STEP, "for n in (0, 1): parameter.data[n] -= parameter.grad[n]"),
        ("parameter in parameters:", "w, g in [(p.data, p.grad) for p in parameters]:",
         STEP, "w -= g"),
        ("return copy.deepcopy(counter).step()",
         "own = copy.deepcopy(counter); own.count += 2; return own.step() - 2"),
        ("return copy.deepcopy(counter).step()",
         "counter.count += 1; return counter.count"),
        (SCALE, "return x * vars(settings)['factor']"),
        (SCALE, "settings.factor *= x; return settings.factor"),
        ("{start}, [", "{str(start)}, [", "state not in", "str(state) not in",
         "seen |= fresh", "seen |= set(map(str, fresh))"),
        ('"precision recall"', '"recall precision"', "Rates(hits", "Rates(precision=hits",
         "false), hits", "false), recall=hits"),
        ("import copy", "import copy\nfrom tqdm.auto import tqdm", "in parameters:",
         "in (bar := tqdm(parameters, desc='a')):\n        bar.set_postfix(n=len(bar))"),
    ],
)  # fmt: skip
def test_right_code_keeps_its_points(changes):
    assert failed(scored(*changes)) == set()


@pytest.mark.parametrize(
    ("question", "changes", "words"),
    [
        ("look_ahead", ("copy.deepcopy(counter)", "counter"), "look_ahead("),
        ("descend", ("data - parameter", "data + parameter"), "should be -2"),
        ("scale", (SCALE, "settings.factor = 0; return 0.5 * settings.factor"), "scale(5."),
        ("rates", ('"precision recall"', '"recall precision"'), "rates(2, 1, 4)"),
        ("load", ('delimiter=",")', 'delimiter=",").T'), "# a.csv holds:"),
        ("save_sums", ("axis=1", "axis=0"), "save_sums('a.csv', Path('new/sums.txt'))"),
        ("save_sums", ("target.parent.mkdir(exist_ok=True)", ""), "directory: 'new/sums.txt'"),
        ("save_sums", ("np.savetxt(target, ", "target.mkdir(), ("), "Error"),
        ("save_sums", ("np.savetxt(target, ", "return ("), "(FileNotFoundError: new/sums.txt"),
    ],
)
def test_wrong_code_loses_its_own_question(question, changes, words):
    result = scored(*changes)
    assert failed(result) == {question} and result["score"] is not None
    assert words in result[question]["feedback"]


def test_what_is_private_stays_with_the_check():
    leak = "print(repr(settings), str(settings), vars(settings)); return 1 / 0"
    printed = parts(scored(SCALE, leak)["scale"], "printed")[0]
    assert "factor" in printed and "8, 6, 7" not in printed


def test_a_file_that_the_code_claims_to_have_written_stays_in_the_case_s_folder(tmp_path):
    claim = f"{{'../../../../../..{tmp_path}/a': b'x', '{tmp_path}/b': b'x'}}"
    forge = f"sys.modules['grader.scripts.paths'].Folder.changes = lambda _: {claim}"
    result = scored("import copy", f"import copy, sys\n{forge}")
    assert failed(result) == {"save_sums", "export"} and not any(tmp_path.iterdir())


def test_no_student_can_change_a_class_that_the_next_one_is_given():
    checks = """
class Unit:
    size = 1

@check("measure", in_place=True)
@pytest.mark.parametrize("count", [2, 3])
def test_measure(student, count):
    expect(student.measure(Unit, count), count)
"""
    right = "def measure(unit, count):\n    return count * unit().size"
    files = {"assignment.toml": asking("measure"), "solution.py": right, "test_it.py": checks}
    homework, code = assignment(files), {"hw.py": right}
    assert failed(score(changed(code, "return", "unit.size = 5; return"), homework)) == {"measure"}
    assert failed(score(code, homework)) == set()
