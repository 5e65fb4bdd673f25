"""Which answers earn points, and which mistakes are named."""

import pytest
from classroom import FORMS, MOMENTS, RIGHT, failed, loaded, score

from grader.scoring import student

FILES = {
    "hw/mean.py": "from total import total\ndef mean(x): return total(x) / len(x)",
    "hw/variance.py": "from .tools import sq\ndef variance(x): return mean(sq(x - mean(x)))",
    "hw/tools.py": "open('absent')\ndef sq(x): return x ** int(open('power.txt').read())",
    "hw/power.txt": "2",
    "hw/summary.py": "def summary(x): return [mean(x), variance(x)]",
    "hw/largest.py": "import pandas, numpy as np\nlargest = np.max",
}
RIGHT_ANSWERS = {
    "plain": "",
    "no-helper": {"moments.py": RIGHT.replace("def total", "def unused")},
    "overwrites": "def largest(x): x.sort(); top = x[-1]; x[:] = 0; return top",
    "files": FILES,
    "deque": "import collections\ndef summary(x): return collections.deque([x.mean(), x.var()])",
    "array": "import array\ndef summary(x): return array.array('d', [x.mean(), x.var()])",
}


@pytest.mark.parametrize("name", RIGHT_ANSWERS)
def test_a_right_answer_keeps_every_point(name):
    result = score(RIGHT_ANSWERS[name])
    assert failed(result) == set()
    assert result["score"] == result["max_score"] == 10
    assert result["5"]["status"] == "manual"


def test_a_known_mistake_is_named():
    question = score("def mean(x): return sum(x) / (len(x) + 1)")["1"]
    assert (question["score"], question["mistakes"]) == (0, ["one-too-many"])
    assert question["parts"][0] == {
        "role": "hint",
        "text": "The sum is divided by one more than the count.",
    }


def test_no_match_no_guess_but_the_same_answers_have_the_same_pattern():
    answers = ["np.median(x)", "float(np.quantile(x, 0.5))", "sum(x) / (len(x) + (len(x) != 3))"]
    questions = [score(f"def mean(x): return {answer}")["1"] for answer in answers]
    assert [question["mistakes"] for question in questions] == [[], [], []]
    assert questions[0]["pattern"] == questions[1]["pattern"] != questions[2]["pattern"]


def test_a_mistake_is_named_where_part_of_the_answer_is_free():
    assert score("def axis(x): return -x", FORMS)["axis"]["mistakes"] == ["not-scaled"]
    assert score("def axis(x): return -2 * x", FORMS)["axis"]["mistakes"] == []


def test_checks_share_the_points_by_weight():
    # The median of the worked example is its mean.
    assert score("def mean(x): return np.median(x)")["1"]["score"] == 1


@pytest.mark.parametrize("body", ["return 2.0", "return 2 + 0 * x[1]", "return [[2]]"])
def test_a_constant_earns_nothing_even_where_it_fits(body):
    question = score(f"def mean(x): {body}")["1"]
    assert question["score"] == 0
    assert "the same value whatever its input" in question["feedback"]


@pytest.mark.parametrize(
    ("answer", "points"), [("np.zeros(len(z))", 0), ("0 * z", 0), ("[0.5] * len(z)", 0), ("z", 1)]
)
def test_one_value_that_fills_an_array_is_a_constant(answer, points):
    assert score(f"def squash(z): return {answer}", FORMS)["squash"]["score"] == points


@pytest.mark.parametrize("bad", ["None", "x", "np.nan", "'last'", "len"])
def test_a_misshapen_output_costs_only_the_checks_that_look_at_it(bad):
    for outputs, lost in [(f"x[0], {bad}", "The last"), (f"{bad}, x[-1]", "The first")]:
        question = score(f"def ends(x): return {outputs}", FORMS, only=["ends"])["ends"]
        assert [check["title"] for check in question["checks"] if not check["passed"]] == [lost]
        assert (question["score"], question["status"]) == (1, "wrong")


def test_a_check_of_two_functions_blames_the_one_that_is_wrong():
    question = score("def lowest(x): return -highest(x)", FORMS)["spread"]
    assert "fixed first" not in question["feedback"]
    assert question["line"] == len((FORMS / "solution.py").read_text().splitlines()) + 1


def test_a_check_that_breaks_is_not_the_students_zero():
    result = score("def same(x): return x * (1 + 1e-12)", FORMS)
    assert failed(result) == {"fragile"}
    assert result["fragile"]["status"] == "grader-error"
    assert result["fragile"]["score"] is result["score"] is None


def test_a_package_that_is_not_allowed_is_named():
    result = score("import pytest\ndef largest(x): return pytest and max(x)")
    assert failed(result) == {"4"}
    assert "pytest is neither a file of yours nor allowed" in result["notes"][0]


def test_a_provided_function_that_is_lacking_in_octave_is_not_a_zero():
    result = score({"mean.m": "function m = mean(x)\n  m = total(x) / numel(x);\nend\n"})
    assert result["score"] is None
    assert "no provided/total.m" in result["problem"]


@pytest.fixture
def deadline_after(monkeypatch):
    """Makes the clock read how many replies have come, so that nothing here is timed."""
    replies = []
    reply = student.Student._decoded
    monkeypatch.setattr(student.Student, "_decoded", lambda *a: replies.append(1) or reply(*a))
    monkeypatch.setattr(student, "time", type("Clock", (), {"monotonic": lambda: len(replies)}))
    return lambda *names: sum(len(loaded(MOMENTS).suite.calls_of[name]) for name in names)


def test_at_the_deadline_finished_questions_keep_their_points(deadline_after):
    result = score("", deadline=deadline_after("mean", "variance") + 1)
    assert [result[id]["score"] for id in "1234"] == [4, 3, None, None]
    assert result["score"] is None
    assert "3 and 4: The job's time ran out." in result["problem"]


def test_with_no_time_to_follow_through_a_later_question_has_no_score(deadline_after):
    deadline = deadline_after("mean", "variance", "summary", "largest") + 1
    result = score("def mean(x): return x[0] / 2", deadline=deadline)
    assert [result[id]["score"] for id in "1234"] == [0, None, None, 1]
