"""Objects stay with the code, and a check uses them as it would in one process."""

import numpy as np
import pytest
from classroom import failed, parts, score
from recipes import asking, assignment, changed

SOLUTION = """
import numpy as np
from collections import namedtuple

Split = namedtuple("Split", "left right")

class ShapeError(ValueError):
    pass

class Value:
    __hash__ = object.__hash__
    def __init__(self, number):
        self.number = number
    def __add__(self, other):
        return Value(self.number + getattr(other, "number", other))
    __radd__ = __add__
    def __eq__(self, other):
        return self.number == other.number

class Vocabulary(dict):
    def add(self, word):
        self.setdefault(word, len(self))
        return self

class Affine:
    def __init__(self, width):
        self.params = {"W": np.random.randn(width), "b": 0.0}
    def loss(self, x):
        if len(x) != len(self.params["W"]):
            raise ShapeError("another width")
        return (x @ self.params["W"] + self.params["b"]) ** 2
    @classmethod
    def of_ones(cls, width):
        made = cls(width)
        made.params["W"] = np.ones(width)
        return made

class Descent:
    def __init__(self, weights):
        self.weights = weights
    def step(self):
        for weight in self.weights:
            weight -= 1

def batches(items, size):
    start = 0
    while True:
        yield items[start : start + size]
        start = (start + size) % len(items)

def halves(items):
    return Split(items[: len(items) // 2], items[len(items) // 2 :])

def search(problem):
    path = [problem.start]
    while not problem.is_goal(path[-1]):
        path.append(problem.successors(path[-1])[0])
    return path

def best(numbers, judge, mode):
    if mode is "least":
        return judge([Value(number) for number in numbers]).number

def roots(values):
    return {values[0], values[-1]}

def labels(count, rng):
    return rng.permutation(count)

def density(matrix, report):
    report(matrix.getnnz())
    return matrix.getnnz() / np.prod(matrix.shape)

def apply(function, x, dtype=float):
    return function(x).astype(dtype)
"""
CHECKS = """
@check("Value")
def test_operators(student):
    total = 1 + sum([student.Value(2), student.Value(3)], student.Value(0))
    assert isinstance(total, student.Value) and total == student.Value(6)
    assert not hasattr(total, "other")

@check("Vocabulary")
def test_a_kind_of_dict(student):
    words = student.Vocabulary()
    assert words.add("a").add("b") is words
    assert isinstance(words, dict) and len(words) == 2 and "b" in words and words["b"] == 1
    assert list(words) == ["a", "b"]

@check("Affine")
def test_changes_to_what_was_read(student):
    model, x = student.Affine(2), np.array([1.0, 2.0])
    model.params["W"], model.params["b"] = np.array([3.0, 4.0]), 1.0
    expect(model.loss(x), 144)
    W = model.params["W"]
    for step in range(3):
        W[0] += 1
        expect(model.loss(x), (13 + step) ** 2)

@check("Affine")
def test_own_exception(student):
    with pytest.raises(student.ShapeError, match="width"):
        student.Affine.of_ones(2).loss(np.ones(3))

@check("Descent", in_place=True)
def test_arguments_that_it_keeps(student):
    weight = np.array([5.0, 7.0])
    descent = student.Descent([weight])
    descent.step()
    weight *= 2
    descent.step()
    expect(weight, [7, 11])

@check("batches")
def test_an_endless_generator(student):
    found = student.batches([1, 2, 3, 4], 2)
    assert [next(found) for _ in range(3)] == [[1, 2], [3, 4], [1, 2]]

@check("halves")
@pytest.mark.parametrize("items", [[1, 2], [4, 5, 6]])
def test_named_parts(student, items):
    assert student.halves(items).right == items[1:]

class Line:
    start, _secret = 0, "hidden"
    def __init__(self, goal):
        self.goal, self.asked = goal, 0
    def is_goal(self, state):
        return state == self.goal
    def successors(self, state):
        self.asked += 1
        return [state + 1]

@check("search")
@pytest.mark.parametrize("goal", [1, 3])
def test_an_object_of_the_check(student, goal):
    problem = Line(goal)
    assert student.search(problem) == list(range(goal + 1))
    assert problem.asked == goal, "Expand each state once."

@check("best", public=True)
@pytest.mark.parametrize("numbers", [[2, 1], [5, 7]])
def test_a_callback_reads_their_objects(student, numbers):
    def judge(values):
        return min(values, key=lambda value: value.number)
    assert student.best(numbers, judge, "least") == min(numbers)

@check("roots")
def test_objects_in_a_set(student):
    import copy
    one = student.Value(1)
    other = copy.deepcopy(one)
    assert {id(value) for value in student.roots([one, other])} == {id(one), id(other)}
    assert one is not other

@check("labels", exact=True)
def test_a_generator_and_a_type(student):
    found = student.labels(3, np.random.default_rng(0))
    assert isinstance(found, np.ndarray), "Return an array."
    assert sorted(np.arange(3)[found]) == [0, 1, 2]

@check("density")
def test_sparse(student):
    from scipy.sparse import csr_matrix
    seen = []
    expect(student.density(csr_matrix(np.eye(2)), seen.append), 0.5)
    assert seen == [2]

@check("apply")
def test_what_libraries_make(student):
    found = student.apply(np.sqrt, np.array([4, 9], np.uint8), dtype=np.float32)
    assert found.dtype == np.float32 and found.tolist() == [2, 3]
"""
NAMES = "Value", "Vocabulary", "Affine", "Descent", "batches", "halves", "search", "best", "apply"
NAMES += "roots", "labels", "density"
MISTAKES = """
import solution
from grader import mistake

@mistake("Descent")
class ascent(solution.Descent):
    '''This goes uphill.'''
    def step(self):
        for weight in self.weights:
            weight += 1
"""
FILES = {
    "assignment.toml": asking(*NAMES, head="[limits]\ncall_seconds = 1"),
    "solution.py": SOLUTION,
    "test_it.py": CHECKS,
    "mistakes.py": MISTAKES,
}
HOMEWORK = assignment(FILES)
pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")


def scored(*changes):
    return score(changed({"hw.py": SOLUTION}, *changes), HOMEWORK)


@pytest.mark.parametrize(
    "changes",
    [
        (),
        ("Split(items[", "(items[", "np.random.randn(width)", "[0.0] * width"),
        ("class ShapeError(ValueError)", "class ShapeError(Exception)"),
        (
            "        for weight in self.weights:\n            weight -= 1",
            "        self.weights[0] -= 1",
        ),
    ],
)
def test_right_code_keeps_its_points_however_it_is_laid_out(changes):
    assert failed(scored(*changes)) == set()


@pytest.mark.parametrize(
    ("question", "changes", "words"),
    [
        ("Value", ("__radd__ = __add__", ""), "unsupported operand"),
        ("Vocabulary", ("len(self))\n        return self", "len(self))"), "is nothing"),
        ("Vocabulary", ("len(self))", "len(self) + 1)"), "vocabulary['b']"),
        ("Affine", (' + self.params["b"]', ""), "affine.params['b'] = 1."),
        ("Affine", ("raise ShapeError(", "raise ValueError("), "This should raise ShapeError."),
        ("Descent", ("weights = weights", "weights = [w.copy() for w in weights]"), "should be 7"),
        ("batches", ("(start + size) % len(items)", "start + size"), "next(result)"),
        ("search", ("    return path", "    problem.successors(0)\n    return path"), "state once"),
        ("search", ("path = [problem.start]", "path = [problem._secret]"), "AttributeError"),
        ("search", ("not problem.is_goal(path[-1])", "problem.is_goal(0) or True"), "out of time"),
        ("labels", ("rng.permutation(count)", "list(rng.permutation(count))"), "Return an array."),
        ("labels", ("rng.permutation(count)", "rng.permutation(count) + 1"), "IndexError"),
        (
            "Vocabulary",
            (
                "    def add(",
                "    def __iter__(self):\n        while True: yield 'a'\n    def add(",
            ),
            "Does it ever end?",
        ),
        ("best", ("Value(number) for", "Value(-number) for"), "def judge(values):"),
        ("apply", (".astype(dtype)", ".astype(float)"), "apply(np.sqrt, np.array([4, 9], 'uint8')"),
    ],
)
def test_wrong_code_loses_its_question_and_is_shown_why(question, changes, words):
    result = scored(*changes)
    assert failed(result) == {question}
    assert words in result[question]["feedback"]


def test_a_wrong_class_is_named():
    result = scored("weight -= 1", "weight += 1")
    assert result["Descent"]["mistakes"] == ["ascent"]


@pytest.mark.parametrize(
    ("question", "changes"),
    [
        ("Affine", (") ** 2", ") ** 3")),
        ("Descent", ("weight -= 1", "weight -= 2")),
        ("batches", ("(start + size) %", "(start + 1) %")),
        ("Vocabulary", ("len(self))", "len(self) + 1)")),
    ],
)
def test_the_lines_shown_give_what_is_shown_when_pasted(question, changes):
    result, namespace = scored(*changes)[question], {}
    *lines, last = parts(result, "call")[0].split("\n")
    exec("\n".join([changed({"": SOLUTION}, *changes)[""], *lines]), namespace)
    assert np.allclose(eval(last, namespace), eval(parts(result, "got")[-1]))


def test_a_class_with_a_syntax_error_says_where():
    result = scored("self.weights = weights", "self.weights = = weights")
    assert failed(result) == {"Descent"}
    assert "line 40: SyntaxError" in result["Descent"]["feedback"]
