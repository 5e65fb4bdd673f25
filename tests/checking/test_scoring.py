"""Points, follow-through and feedback, on one class that is graded once."""

import shutil

import pytest
from classroom import MOMENTS, RIGHT, failed, grade

WRONG_MEAN = "\ndef mean(x): return sum(x) / (len(x) + 1)\n"
CLASS = {
    "right": "",
    "known": WRONG_MEAN,
    "unknown": "def mean(x): return np.median(x)",
    "unknown-too": "def mean(x): return float(np.quantile(x, 0.5))",
    "nearly-known": "def mean(x): return sum(x) / (len(x) + (len(x) != 3))",
    "two-mistakes": WRONG_MEAN + "def variance(x): return mean(abs(x - mean(x)))",
    "later-is-independent": WRONG_MEAN + "def variance(x): return np.var(x)",
    "constant": "def mean(x): return 2.0",
    "stub": "def mean(x): raise NotImplementedError",
    "raises": "def half(x): return x[99]\ndef mean(x): return half(x)",
    "nonsense": "def mean(x): return str(x)",
    "broken-helper": "def total(x): return np.sum(x) + 1",
    "no-helper": {"moments.py": RIGHT.replace("def total", "def unused")},
    "arguments": "def largest(x, axis): return np.max(x, axis)",
    "hidden": "def largest(x): print(x); assert max(x) < 100, x; return max(x)",
    "overwrites": "def largest(x): x.sort(); top = x[-1]; x[:] = 0; return top",
    "markup": r"def largest(x): raise ValueError('\x1b[2J\u202e')",
    "package": "import pytest\ndef largest(x): return pytest and max(x)",
    "files": {
        "hw/mean.py": "from total import total\ndef mean(x): return total(x) / len(x)",
        "hw/variance.py": "from .tools import sq\ndef variance(x): return mean(sq(x - mean(x)))",
        "hw/tools.py": "open('absent')\ndef sq(x): return x ** int(open('power.txt').read())",
        "hw/power.txt": "2",
        "hw/summary.py": "def summary(x): return [mean(x), variance(x)]",
        "hw/largest.py": "import pandas, numpy as np\nlargest = np.max",
    },
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return grade(tmp_path_factory.mktemp("scoring"), CLASS, "--jobs", "1")


@pytest.mark.parametrize("student", ["right", "no-helper", "overwrites", "files"])
def test_a_right_answer_keeps_every_point(graded, student):
    assert failed(graded[student]) == set()
    assert graded[student]["score"] == graded[student]["max_score"] == 10
    assert graded[student]["5"]["status"] == "manual"


def test_a_known_mistake_is_named_with_a_call_that_shows_it(graded):
    question = graded["known"]["1"]
    assert (question["score"], question["mistakes"]) == (0, ["one-too-many"])
    assert "one more than the count" in question["feedback"]
    call, expected, got = question["feedback"].split("shows it:\n")[1].splitlines()[:3]
    student = {}
    exec(RIGHT + WRONG_MEAN, student)
    assert eval(call, student) == pytest.approx(float(got.split()[1]))
    assert float(expected.split()[1]) == 2 * float(got.split()[1])  # a sample of one


def test_no_match_no_guess(graded):
    assert graded["unknown"]["1"]["mistakes"] == graded["nearly-known"]["1"]["mistakes"] == []


def test_the_same_unnamed_mistake_has_the_same_pattern(graded):
    patterns = [graded[s]["1"]["pattern"] for s in ("unknown", "unknown-too", "nearly-known")]
    assert patterns[0] == patterns[1] != patterns[2]


def test_checks_share_the_points_by_weight(graded):
    assert graded["unknown"]["1"]["score"] == 1  # the median of the worked example is its mean


@pytest.mark.parametrize("student", ["known", "unknown", "later-is-independent"])
def test_one_mistake_costs_points_once(graded, student):
    assert failed(graded[student]) == {"1"}
    assert "Right, given your mean" in graded[student]["3"]["feedback"]


def test_a_second_mistake_is_named_on_top_of_the_first(graded):
    assert failed(graded["two-mistakes"]) == {"1", "2"}
    assert graded["two-mistakes"]["2"]["mistakes"] == ["no-square"]


@pytest.mark.parametrize("student", ["constant", "stub", "raises", "nonsense"])
def test_nothing_follows_through_from_no_answer(graded, student):
    assert failed(graded[student]) == {"1", "2", "3"}
    assert graded[student]["1"]["score"] == 0
    assert "uses mean, which should be fixed first" in graded[student]["2"]["feedback"]


def test_a_broken_free_helper_costs_the_first_question_that_it_spoils(graded):
    assert failed(graded["broken-helper"]) == {"total", "1"}
    assert "uses total" in graded["broken-helper"]["1"]["feedback"]


def test_a_traceback_has_the_students_lines_and_none_of_ours(graded):
    feedback = graded["raises"]["1"]["feedback"]
    assert feedback.index("return half(x)") < feedback.index("x[99]") < feedback.index("IndexError")
    assert feedback.count(".py") == feedback.count("moments.py, line") == 2


def test_the_wrong_number_of_arguments_is_named(graded):
    assert "called with 1 argument, (x), but yours takes (x, axis)" in str(graded["arguments"]["4"])


def test_a_package_that_is_not_allowed_is_named(graded):
    assert failed(graded["package"]) == {"4"}
    assert "pytest is neither a file of yours nor allowed" in graded["package"]["notes"][0]


def test_a_hidden_check_shows_only_its_verdict(graded):
    assert graded["hidden"]["4"]["score"] == 0.5
    assert graded["hidden"]["4"]["feedback"] == "Failed 1 of 2 checks:\n  - A hidden check"


def test_feedback_holds_no_source_of_ours_and_no_terminal_code(graded):
    feedback = "".join(q["feedback"] for s in graded.values() for q in s["questions"])
    for secret in ("secret", "31337", "total(x) / len(x)", "\x1b", "\u202e"):
        assert secret not in feedback
    assert r"\x1b[2J" in graded["markup"]["4"]["feedback"]


def with_check(tmp_path, text):
    assignment = shutil.copytree(MOMENTS, tmp_path / "moments")
    with (assignment / "test_moments.py").open("a") as file:
        file.write(text)
    return assignment


def test_a_check_that_breaks_is_not_the_students_zero(tmp_path):
    check = """
@check("4")
def test_fragile(student):
    {3.0: "right"}[student.largest(np.array([3.0]))]
"""
    students = {"rounds": "def largest(x): return max(x) * (1 + 1e-12)", "right": ""}
    graded = grade(tmp_path, students, assignment=with_check(tmp_path, check), status=3)
    assert graded["rounds"]["4"]["status"] == "grader-error"
    assert graded["rounds"]["4"]["score"] is graded["rounds"]["score"] is None
    assert graded["right"]["score"] == 10


def test_a_long_failing_input_is_shrunk(tmp_path):
    check = """
@check("4")
@few
@given(x=st.lists(st.integers(100, 999), min_size=40, max_size=60).map(np.float64))
def test_long(student, reference, x):
    expect(student.largest(x), reference.largest(x))
"""
    student = {"s": "def largest(x): return max(x) + (len(x) > 10 and max(x) > 500)"}
    feedback = grade(tmp_path, student, assignment=with_check(tmp_path, check))["s"]["4"][
        "feedback"
    ]
    assert feedback.count("100.,") >= 10  # where a drawn case has hardly two alike


def test_an_alternative_gives_follow_through_only_to_those_who_built_that_way(tmp_path):
    assignment = with_check(tmp_path, "")
    (assignment / "alternatives").mkdir()
    (assignment / "alternatives/odd.py").write_text(
        RIGHT + "def largest(x): return mean(x[[x.argmax()]])"
    )
    students = {
        "built-on-it": "def mean(x): return x[0] / 2\ndef largest(x): return mean(np.sort(x)[-1:])",
        "by-chance": "def mean(x): return x[0] / 2\ndef largest(x): return max(x) / 2",
    }
    graded = grade(tmp_path, students, "--jobs", "1", assignment=assignment)
    assert failed(graded["built-on-it"]) == {"1"}
    assert failed(graded["by-chance"]) == {"1", "4"}


def test_a_check_of_two_functions_blames_the_one_that_is_wrong(tmp_path):
    check = """
@check("4")
def test_both(student):
    x = np.array([1.0, 4.0])
    expect(student.largest(x) - student.smallest(x), 3.0)
"""
    assignment = with_check(tmp_path, check)
    (assignment / "solution.py").write_text(RIGHT + "def smallest(x): return np.min(x)")
    config = assignment / "assignment.toml"
    config.write_text(config.read_text().replace('["largest"]', '["largest", "smallest"]'))
    student = {"s": "def smallest(x): return -largest(x)"}
    question = grade(tmp_path, student, assignment=assignment)["s"]["4"]
    assert "fixed first" not in question["feedback"]
    assert question["line"] == len(RIGHT.splitlines()) + 1


def test_a_mistake_is_named_where_part_of_the_answer_is_free(tmp_path):
    """Here the first value's sign is the student's choice, and the provided function unchecked."""
    assignment = with_check(tmp_path, "")
    checks = assignment / "test_moments.py"
    text = checks.read_text().replace('@check("total")', "").replace("test_total", "unused")
    exact = "expect(student.summary(x), reference.summary(x), atol=1e-12)"
    free = "expect(np.abs(student.summary(x)), np.abs(reference.summary(x)), atol=1e-12)"
    checks.write_text(text.replace(exact, free))
    with (assignment / "mistakes.py").open("a") as file:
        file.write('@mistake("summary")\ndef deviation(x):\n "Root."\n return x.mean(), x.std()')
    students = {
        "flipped": "def summary(x): return -x.mean(), x.std()",
        "other": "def summary(x): return -x.mean(), 2 * x.std()",
    }
    graded = grade(tmp_path, students, "--jobs", "1", assignment=assignment)
    assert graded["flipped"]["3"]["mistakes"] == ["deviation"]
    assert graded["other"]["3"]["mistakes"] == []
    assert "Both at once" in graded["other"]["3"]["feedback"]


def test_a_provided_function_that_is_lacking_in_octave_is_not_a_zero(tmp_path):
    student = {"s": {"mean.m": "function m = mean(x)\n  m = total(x) / numel(x);\nend\n"}}
    result = grade(tmp_path, student)["s"]
    assert result["score"] is None
    assert "no provided/total.m" in result["problem"]
