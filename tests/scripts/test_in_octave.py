"""The forms of homework that Octave takes too."""

import pytest
from classroom import failed, needs_octave, score
from recipes import asking, assignment, changed, recipe

pytestmark = needs_octave


def files(*functions):
    return {
        f"{text.split('=')[1].split('(')[0].strip()}.m": f"function {text}\nend"
        for text in functions
    }


@pytest.mark.parametrize(
    ("kept", "used"),
    [
        ("{x, 'tanh'}", "cache{1}"),
        ("struct('x', x')", "cache.x'"),
        ("@() x", "cache()"),
        ("{1, 2, x}", "cache{3}"),
    ],
)
def test_a_cache_comes_back_as_they_made_it(kept, used):
    code = files(
        f"[out, cache] = tanh_forward(x)\nout = tanh(x); cache = {kept};",
        f"dx = tanh_backward(dout, cache)\ndx = dout ./ cosh({used}) .^ 2;",
    )
    assert failed(score(code, recipe("cache"))) == set()
    wrong = score(changed(code, ".^ 2", ""), recipe("cache"))
    assert failed(wrong) == {"2"}
    assert "[result_1, result_2] = tanh_forward([0.5; -1]);" in wrong["2"]["feedback"]


def test_callbacks_keywords_and_functions_as_results():
    code = files(
        "g = derivative(f, h)\ng = @(x) (f(x + h) - f(x - h)) / (2 * h);",
        "y = newton_step(f, x, h)\ng = derivative(f, h); y = x - f(x) / g(x);",
    )
    assert failed(score(code, recipe("callbacks"))) == set()
    assert failed(score(changed(code, "x - f(x)", "x + f(x)"), recipe("callbacks"))) == {"2"}


def test_a_wrong_function_that_takes_a_function_costs_only_its_own_question():
    solution = """
def slope(f, x):
    return (f(x + 1) - f(x - 1)) / 2
def step(f, x):
    return x - slope(f, x) - slope(lambda v: 3 * v, x)
"""
    checks = "".join(
        f"""
@check("{name}")
@pytest.mark.parametrize("x", [np.array([1.0, 2.0]), np.array([3.0, 5.0, 4.0])])
def test_{name}(student, reference, x):
    expect(student.{name}(lambda v: v**3, x), reference.{name}(lambda v: v**3, x))
"""
        for name in ("slope", "step")
    )
    homework = assignment(
        {"assignment.toml": asking("slope", "step"), "solution.py": solution, "test_it.py": checks}
    )
    code = files(
        "s = slope(f, x)\ns = f(x + 1) - f(x - 1);",
        "y = step(f, x)\ny = x - slope(f, x) - slope(@(v) 3 * v, x);",
    )
    assert failed(score(code, homework)) == {"slope"}
    for slip in ["2 * v", "v(99)"]:
        assert failed(score(changed(code, "3 * v", slip), homework)) == {"slope", "step"}


def test_a_function_that_returns_one_is_not_replaced_and_the_feedback_says_so():
    code = files(
        "g = derivative(f, h)\ng = @(x) (f(x + h) - f(x - h)) / h;",
        "y = newton_step(f, x, h)\ng = derivative(f, h); y = x - f(x) / g(x);",
    )
    assert "so that may count here" in score(code, recipe("callbacks"))["2"]["feedback"]


def test_an_empty_list_of_words_is_a_cell():
    checks = """
@check("letters")
@pytest.mark.parametrize("words", [[], ["a", "bc"], ["def", "gh"]])
def test_letters(student, words):
    expect(student.letters(words), len("".join(words)))
"""
    solution = "def letters(words):\n    return sum(map(len, words))"
    homework = assignment(
        {"assignment.toml": asking("letters"), "solution.py": solution, "test_it.py": checks}
    )
    code = files("n = letters(words)\nn = sum(cellfun(@numel, words)(:));")
    assert failed(score(code, homework)) == set()
    wrong = score(changed(code, "n = sum", "n = isempty(words) + sum"), homework)
    assert "letters({})" in wrong["letters"]["feedback"]


def test_errors_and_chance():
    solution = """
import numpy as np
def noise(count):
    if count < 0:
        raise ValueError("negative")
    return np.random.default_rng().random(count)
"""
    checks = """
@check("noise", random=True)
def test_draws(student):
    first, second = student.noise(500), student.noise(500)
    assert abs(first.mean() - 0.5) < 0.1 and (first != second).any()

@check("noise")
def test_refusal(student):
    with pytest.raises(ValueError):
        student.noise(-1)
"""
    homework = assignment(
        {"assignment.toml": asking("noise"), "solution.py": solution, "test_it.py": checks}
    )
    code = files("x = noise(count)\nif count < 0, error('no'); end\nx = rand(count, 1);")
    assert score(code, homework)["score"] == 2
    assert score(changed(code, "error('no');", ""), homework)["score"] == 1
    assert score(changed(code, "x = rand", "rand('state', 1); x = rand"), homework)["score"] == 1
