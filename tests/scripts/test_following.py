"""One mistake costs points once, whatever form the homework has."""

import pytest
from classroom import failed, score
from recipes import RECIPES, asking, assignment, changed, recipe, solution

SOLUTION = """
import numpy as np

class Layer:
    def __init__(self, weight):
        self.weight = weight
    def forward(self, x):
        return x * self.weight

class Stack:
    def __init__(self, weights):
        self.layers = [Layer(weight) for weight in weights]
    def forward(self, x):
        for layer in self.layers:
            x = layer.forward(x)
            layer.weight += 1
        return x
    def twice(self, x):
        return self.forward(self.forward(x))

def shrink(w):
    w *= 0.5

def train(w, steps):
    w = w.copy()
    for _ in range(steps):
        shrink(w)
    return w

def encode(x):
    return x + 1, {"x": x}

def decode(cache):
    return cache["x"] * 2
"""
CHECKS = """
each = pytest.mark.parametrize("x", [np.array([1.0, 2.0]), np.array([3.0, -1.0, 5.0])])

@check("Layer.forward")
@each
def test_layer(student, x):
    expect(student.Layer(3.0).forward(x), 3 * x)

@check("Stack.forward")
@each
def test_stack(student, x):
    stack = student.Stack([2.0, 5.0])
    expect(stack.forward(x), 10 * x)
    expect(stack.layers[1].weight, 6)

@check("Stack.twice")
@each
def test_twice(student, x):
    expect(student.Stack([2.0]).twice(x), 6 * x)

@check("shrink", in_place=True)
@each
def test_shrink(student, x):
    w = x.copy()
    student.shrink(w)
    expect(w, x / 2)

@check("train")
@each
def test_train(student, x):
    expect(student.train(x, 2), x / 4)

@check("encode")
@each
def test_encode(student, x):
    expect(student.encode(x)[0], x + 1)

@check("decode")
@each
def test_decode(student, x):
    expect(student.decode(student.encode(x)[1]), 2 * x)
"""
MISTAKES = """
import solution
from grader import mistake

@mistake("Layer.forward")
def added(self, x):
    '''This adds the weight.'''
    return solution.Layer.forward(self, x) / self.weight + self.weight
"""
NAMES = "Layer.forward", "Stack.forward", "Stack.twice", "shrink", "train", "encode", "decode"
FILES = {"solution/hw.py": SOLUTION, "test_it.py": CHECKS, "mistakes.py": MISTAKES}
HOMEWORK = assignment(FILES | {"assignment.toml": asking(*NAMES)})
WRONG_LAYER = "x * self.weight", "x + self.weight"


def scored(*changes):
    return score(changed({"hw.py": SOLUTION}, *changes), HOMEWORK)


@pytest.mark.parametrize(
    ("changes", "lost", "saved"),
    [
        (WRONG_LAYER, "Layer.forward", "Stack.forward"),
        (("return x * self.weight", "pass"), "Layer.forward", "Stack.twice"),
        (("w *= 0.5", "w = w * 0.5"), "shrink", "train"),
        (('return x + 1, {"x": x}', "return 1 / 0"), "encode", "decode"),
        (('return x + 1, {"x": x}', "raise NotImplementedError"), "encode", "decode"),
    ],
)
def test_what_builds_on_a_wrong_part_keeps_its_points(changes, lost, saved):
    result = scored(*changes)
    assert failed(result) == {lost}
    assert f"Right, once {lost} is." in result[saved]["feedback"]


def test_a_wrong_method_is_named():
    assert scored(*WRONG_LAYER)["Layer.forward"]["mistakes"] == ["added"]


def test_a_part_that_is_wrong_in_itself_gains_nothing():
    result = scored(*WRONG_LAYER, "self.forward(self.forward(x))", "self.forward(x)")
    assert failed(result) == {"Layer.forward", "Stack.twice"}


def test_methods_of_one_class_owe_each_other_nothing():
    assert failed(scored("layer.weight += 1", "pass")) == {"Stack.forward", "Stack.twice"}


@pytest.mark.parametrize(
    "way",
    [
        "Layer(1.0).forward.__globals__['Stack']",
        "Layer.forward.__func__.__globals__['Stack']",
        "Layer(1.0).__script__.step('Layer', 'getattr', (Layer.forward, '__globals__'))['Stack']",
        "Layer(1.0).__script__.named('Stack')",
    ],
)
def test_a_substitute_leads_to_nothing_else_of_the_reference(way):
    cheat = f"Layer(0.0); return {way}([2.0]).twice(x)"
    assert "Stack.twice" in failed(
        scored(*WRONG_LAYER, "return self.forward(self.forward(x))", cheat)
    )


def test_a_wrong_function_that_takes_a_callback_is_replaced_too():
    code = changed(
        solution("callbacks"),
        "(2 * h)",
        "h",
        "derivative(f, h)(x)",
        "derivative(lambda v: f(v), h)(x)",
    )
    assert failed(score(code, recipe("callbacks"))) == {"1"}


def test_a_variable_is_right_given_the_one_before_it():
    loop = "above = 0\nfor one in scores:\n    if one > median:\n        above += one"
    code = changed(
        solution("variables"), "np.median", "np.min", "above = scores[scores > median].sum()", loop
    )
    result = score(code, recipe("variables"))
    assert failed(result) == {"1"}
    assert "Right, once median is." in result["2"]["feedback"]
    assert failed(score(changed(code, "one > median", "one >= median"), recipe("variables"))) == {
        "1",
        "2",
    }


def test_a_variable_or_a_program_is_right_given_a_function():
    toml = (
        asking("middle") + asking("centre", kind="variables") + asking("show.py", kind="programs")
    )
    code = {
        "stats.py": "def middle(x): return sorted(x)[len(x) // 2]\ncentre = middle([9, 1, 4])\n",
        "show.py": "import sys, stats\nprint(stats.middle([*map(int, sys.argv[1:])]))\n",
    }
    checks = """
@check("middle")
def test_middle(student):
    assert [student.middle([3, 1, 2]), student.middle([5])] == [2, 5]

@check("centre")
def test_centre(student):
    assert student.centre == 4

@check("show.py")
def test_show(student):
    expect(int(run(student, "show.py", [8, 2, 3]).stdout), 3)
"""
    own = {f"solution/{name}": text for name, text in code.items()}
    homework = assignment({"assignment.toml": toml, "test_it.py": checks, **own})
    assert failed(score(changed(code, "sorted(x)", "x"), homework)) == {"middle"}


def test_mistakes_in_a_variable_and_in_a_program_are_named():
    mistakes = {
        "variables": '@mistake("median")\ndef slip():\n "Mean."\n return solution.scores.mean()',
        "program": '@mistake("count.py")\ndef slip():\n    "Repeats."\n'
        "    words = sorted(open(sys.argv[1]).read().split())\n"
        '    with open(sys.argv[2], "w") as out: out.write("\\n".join(words))\n'
        "    print(len(words))",
    }
    slips = {"variables": ("np.median", "np.mean"), "program": ("sorted(set(", "sorted(list(")}
    for name, text in mistakes.items():
        head = "import sys\nimport solution\nfrom grader import mistake\n"
        homework = assignment(RECIPES[name] | {"mistakes.py": head + text})
        assert score(changed(solution(name), *slips[name]), homework)["1"]["mistakes"] == ["slip"]


def test_a_random_mistake_is_named_however_the_student_draws():
    draw = "import numpy as np\ndef flips(p):\n    return np.random.random(4000) < p\n"
    checks = """
@check("flips", random=True)
def test_share(student):
    expect(np.mean(student.flips(0.2)), 0.2, atol=0.05)

@check("flips")
def test_error(student):
    with pytest.raises(TypeError):
        student.flips("a")
"""
    mistakes = """
import solution
from grader import mistake

@mistake("flips")
def tails(p):
    "This counts tails."
    return solution.flips(1 - p)
"""
    files = {"solution.py": draw, "test_it.py": checks, "mistakes.py": mistakes}
    homework = assignment(files | {"assignment.toml": asking("flips")})
    for slip, named in [("> p", ["tails"]), ("< 2 * p", [])]:
        assert score(changed({"hw.py": draw}, "< p", slip), homework)["flips"]["mistakes"] == named
