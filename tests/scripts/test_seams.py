"""Where scripts meet the rest: secrets, chance, limits, and right answers in other shapes."""

import pytest
from classroom import failed, loaded, score
from recipes import asking, assignment, changed

from grader.assignment import suite
from grader.freezing import store
from grader.selfcheck.unpacked import starting_files

SOLUTION = """
import math
import numpy as np

rate = 0.0375
weights = np.arange(2.0) + 41

def slope(w):
    return 4 * w**3

def descend(f, w, step=rate, start=weights):
    return w - step * f(w)

def double(x):
    return 2 * x

def mean(x):
    return x.mean(), len(x)

def mean_backward(d, cache):
    return np.full(cache, d / cache)

def factorial(n):
    return math.factorial(n)

def reverse(items):
    return items[::-1]

def groups(count):
    return np.random.permutation(count).reshape(2, -1).tolist()

def apply(f, x):
    return f(x)
"""
CHECKS = """
from hypothesis import given, settings, strategies as st
import answers

@check("rate", public=True)
@settings(max_examples=3)
@given(scale=st.integers(1, 10**6))
def test_rate(student, scale):
    assert 0 < student.rate * scale < scale

@check("slope")
def test_slope(student):
    assert (student.slope(1), student.slope(2)) == (4, 32)

@check("descend")
def test_with_an_answer(student):
    expect(student.descend(answers.slope, 1.0, 0.5), -1)

@check("descend")
def test_with_labels(student):
    labels = np.array([7.0, 7.0, 8.0])
    expect(student.descend(lambda w: (labels * w).sum(), 1.0, 0.5), -10)

@check("double")
def test_one_entry(student):
    at = np.random.randint(4)
    expect(student.double(np.arange(4.0))[at], 2 * at)

@check("double")
def test_another(student):
    expect(student.double(np.array([0.0, 3.0])), [0, 6])

@check("mean")
def test_mean(student):
    assert [student.mean(np.array(x))[0] for x in ([1.0, 3.0], [5.0])] == [2, 5]

@check("mean_backward")
@pytest.mark.parametrize("count", [2, 4])
def test_backward(student, count):
    expect(student.mean_backward(1.0, student.mean(np.ones(count))[1]), np.ones(count) / count)

@check("factorial")
def test_large(student):
    assert student.factorial(25) == 25 * student.factorial(24) == 15511210043330985984000000

@check("reverse")
def test_twice(student):
    assert student.reverse(student.reverse([1, 2, 3])) == [1, 2, 3] != student.reverse([1, 2, 3])

@check("groups", random=True)
def test_partition(student):
    assert sorted(item for group in student.groups(6) for item in group) == [*range(6)]

@check("apply")
@pytest.mark.parametrize("name", ["sin", "cos"])
def test_after_a_program(student, name):
    run(student, "hello.py")
    expect(student.apply(getattr(np, name), 1.0), getattr(np, name)(1.0))

@check("hello.py")
def test_hello(student):
    assert next(line for line in run(student, "hello.py").stdout.split() if "h" in line) == "hi"
"""
FUNCTIONS = "slope", "descend", "double", "mean", "mean_backward", "factorial", "reverse", "groups"
RIGHT = {"hw.py": SOLUTION, "hello.py": "print('hi')"}
HOMEWORK = assignment(
    {
        "assignment.toml": asking(*FUNCTIONS, "apply")
        + asking("rate", kind="variables")
        + asking("hello.py", kind="programs"),
        "test_it.py": CHECKS,
        "answers.py": "def slope(w):\n    return 4 * w**3",
    }
    | {f"solution/{name}": text for name, text in RIGHT.items()}
)


def scored(*changes):
    return score(changed(RIGHT, *changes), HOMEWORK)


@pytest.mark.parametrize(
    "changes",
    [
        (),
        (
            "x.mean(), len(x)",
            "x.mean(), x",
            "np.full(cache, d / cache)",
            "0 * cache + d / len(cache)",
        ),
        ("return items[::-1]", "return reversed(list(items))"),
        ("np.random.permutation(count).reshape(2, -1).tolist()", "[[0], [1, 2], [3, 4, 5]]"),
    ],
    ids=["the reference", "another cache than a number", "an iterator", "ragged"],
)
def test_right_answers(changes):
    assert failed(scored(*changes)) == set()


@pytest.mark.parametrize(
    ("question", "changes"),
    [
        ("factorial", ("math.factorial(n)", "math.factorial(n) + (n == 25)")),
        ("hello.py", ("hi", "yo")),
    ],
)
def test_wrong_answers_lose_their_question_and_still_get_a_score(question, changes):
    result = scored(*changes)
    assert failed(result) == {question} and result[question]["score"] == 0


def test_a_check_that_draws_gives_the_same_score_every_time():
    scores = {scored("return 2 * x", "return x * (x > 1) * 2")["double"]["score"] for _ in range(8)}
    assert len(scores) == 1


@pytest.mark.parametrize("slip", ["w + step * f(w)", "w - step * f(w) * (1 + (f(1.0) > 5))"])
def test_feedback_shows_neither_a_function_nor_the_data_of_a_private_check(slip):
    feedback = scored("w - step * f(w)", slip)["descend"]["feedback"]
    assert "descend(<a function from the check>, 1., 0.5)" in feedback
    assert "**" not in feedback and "labels =" not in feedback


def test_a_handout_holds_no_value_of_a_variable():
    stub = starting_files(loaded(HOMEWORK).suite)["hw/hw.py"].decode()
    assert "def descend(f, w, step=None, start=None):" in stub and "rate = ..." in stub
    assert "375" not in stub and "41" not in stub
    assert suite.load(store.public(HOMEWORK)).answers == []


def test_memory_that_another_function_has_kept_costs_a_script_nothing():
    kept = "KEPT.append(np.ones(90_000_000) if not KEPT else 0)\n    return 4"
    changes = "rate = ", "KEPT = []\nrate = ", "return 4", kept
    assert (
        failed(scored(*changes, "return items", "np.ones(90_000_000)\n    return items")) == set()
    )


def test_a_hidden_case_is_never_shown_to_the_code_that_feedback_quotes():
    solution = "def keep(x):\n    return x + 1\ndef use(x):\n    return keep(x) * 2\n"
    checks = """
@check("keep")
def test_keep(student):
    assert (student.keep(1), student.keep(2)) == (2, 3)

@check("keep", hidden=True)
def test_hidden(student):
    assert student.keep(987654) == 987655

@check("use")
def test_use(student):
    expect(student.use(3), 8)

@check("tell")
def test_tell(student):
    expect(student.tell(3), [3])
"""
    files = {"solution.py": solution + "def tell(x): return [x]", "test_it.py": checks}
    homework = assignment(files | {"assignment.toml": asking("keep", "use", "tell")})
    code = changed(
        {"hw.py": solution}, "return x + 1", "SEEN.append(x); return x + 1", "* 2", "* 3"
    )
    code["hw.py"] += "SEEN = []\ndef tell(x): return [max(SEEN + [0])]"
    assert "987654" not in str(score(code, homework)["questions"])
