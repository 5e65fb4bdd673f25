"""The course's own files, and hand-ins that are whole repositories."""

import pytest
from classroom import MOMENTS, RIGHT, failed, needs_octave, score
from recipes import asking, assignment, changed

GRAPH = """
from past.builtins import xrange

class Graph:
    def __init__(self, edges):
        self.edges = edges
"""
WALK = """
from ..graph import Graph

def degree(graph, node):
    assert isinstance(graph, Graph)
    count = 0
    # Your code here.
    return count

class Walker:
    def first(self, graph):
        return 0  # Your code here.
"""
STARTER = {"net/__init__.py": "", "net/graph.py": GRAPH, "net/tools/walk.py": WALK}
DONE = changed(
    {"net/tools/walk.py": WALK},
    *("count = 0", "count = sum(node in edge for edge in graph.edges)"),
    *("return 0", "return graph.edges[0][1]"),
)
CHECKS = """
each = pytest.mark.parametrize("edges", [[(1, 2)], [(1, 3), (1, 4)]])

@check("degree")
@each
def test_degree(student, edges):
    assert student.degree(student.Graph(edges), 1) == len(edges)

@check("Walker.first")
@each
def test_first(student, edges):
    assert student.Walker().first(student.Graph(edges)) == edges[0][1]
"""
HOMEWORK = assignment(
    {"assignment.toml": asking("degree", "Walker.first"), "test_it.py": CHECKS}
    | {f"starter/{path}": text for path, text in STARTER.items()}
    | {f"solution/{path}": text for path, text in DONE.items()}
)
WRONG = changed(DONE, "sum(", "1 + sum(")


def under(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


@pytest.mark.parametrize(
    "files",
    [
        DONE,
        STARTER | DONE,
        under("my course/week 2", STARTER | DONE),
        {"walk.py": DONE["net/tools/walk.py"]},
        under("original", STARTER) | under("mine", DONE),
        under("a1", WRONG) | under("a2", STARTER | DONE) | {"a3/big.py": "x = 1\n" * 900_000},
        under("hw", STARTER | DONE) | under("hw/old", STARTER | WRONG),
    ],
    ids=["edited", "whole", "deep", "flat", "beside the starter", "a repository", "an old copy"],
)
def test_the_work_is_found_and_the_starters_own_faults_are_not_shown(files):
    result = score(files, HOMEWORK)
    assert (result["score"], result["notes"]) == (4, [])


def test_two_equal_copies_are_refused_by_name():
    result = score(under("one", STARTER | DONE) | under("two", STARTER | WRONG), HOMEWORK)
    assert result["score"] is None and "one and two each hold" in result["problem"]


def test_what_is_left_as_it_was_given_is_not_attempted():
    result = score(changed(STARTER, "# Your code here.", "# To do"), HOMEWORK)
    for question in result["questions"]:
        assert (question["score"], question["status"], question["pattern"]) == (0, "missing", "")
        assert "as it was handed out" in question["feedback"]
    half = score(changed(DONE, "return graph.edges[0][1]", "return 0"), HOMEWORK)
    assert [question["status"] for question in half["questions"]] == ["passed", "missing"]


def test_a_later_exercise_that_comes_with_the_answers_is_not_their_work():
    later = DONE | {"net/rnn.py": "", "captions.py": ""}
    result = score(under("a2", STARTER) | under("a3", later), HOMEWORK)
    assert (result["score"], result["code"]) == (0, {})
    assert "a2/net/tools/walk.py" in result["degree"]["feedback"]


def test_a_method_may_be_added_to_its_class_afterwards():
    later = "\ndef first(self, graph):\n    return graph.edges[0][1]\nWalker.first = first\n"
    code = changed(DONE, "return graph.edges[0][1]  # Your code here.", f"return 0{later}")
    assert score(code, HOMEWORK)["score"] == 4


def test_a_failed_import_of_their_own_is_still_shown():
    result = score(changed(DONE, "from ..graph", "import nosuch\nfrom ..graph"), HOMEWORK)
    assert result["score"] == 4 and "import nosuch" in result["notes"][0]


def test_a_repository_is_graded_from_the_folder_with_most_of_the_functions():
    other = "def mean(x): return 0"
    files = {"ex1/mean.py": other, "week2/ex2/answers.py": RIGHT, "mean.py": other + ".5"}
    assert failed(score(files, MOMENTS)) == set()
    left = {
        "ex1/mean.py": RIGHT.partition("def variance")[0],
        "ex2/a.py": RIGHT + "def mean(x): ...",
    }
    assert score(left, MOMENTS)["1"]["status"] == "missing"


DOUBLE = {
    "solution.py": "def double(x):\n    twice = 2 * x\n    return twice",
    "test_it.py": '@check("double")\ndef test_it(student):\n'
    "    assert (student.double(2), student.double(3)) == (4, 6)",
}
IN_OCTAVE = {"double.m": "function y = double(x)\n  y = 2 * x;\nend"}


def test_a_language_that_is_not_taken_is_named_and_not_given_zero():
    homework = assignment(
        DOUBLE | {"assignment.toml": asking("double", head='languages = ["Python"]')}
    )
    result = score(IN_OCTAVE, homework)
    assert result["score"] is None
    assert result["problem"] == "The hand-in is in Octave, and this assignment takes only Python."


@needs_octave
def test_an_octave_starter_supplies_helpers_and_tells_what_is_not_attempted():
    files = changed(DOUBLE, "double", "twofold")
    stub = "function y = twofold(x)\n  y = zeros(size(x));\nend"
    starter = {"starter/twofold.m": stub, "starter/two.m": "function y = two()\n  y = 2;\nend"}
    toml = asking("twofold", head='languages = ["octave"]')
    homework = assignment(files | starter | {"assignment.toml": toml})
    assert score({"twofold.m": stub}, homework)["twofold"]["status"] == "missing"
    done = stub.replace("zeros(size(x))", "two() * x")
    assert score({"ex2/twofold.m": done, "ex3/other.m": ""}, homework)["score"] == 2
