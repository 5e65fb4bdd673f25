"""Feedback is true: it shows what was returned, and where that is wrong."""

import numpy as np
import pytest
from classroom import FORMS, RIGHT, failed, needs_octave, parts, score
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from grader.assignment.case_run import CaseRun
from grader.assignment.judging import Model
from grader.assignment.suite import Case, Check
from grader.authoring import CheckOptions
from grader.feedback import FeedbackPart, Role, as_text
from grader.languages.known import LANGUAGES
from grader.languages.sources import Function
from grader.scoring.examples import example
from grader.scripts.steps import reply_from
from grader.values import wire
from grader.values.compare import expect

plain = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.integers(-(2**62), 2**62)
    | st.text(max_size=3)
    | arrays(
        st.sampled_from(["f8", "i8", "?", "c16"]), array_shapes(min_dims=0, min_side=0, max_side=2)
    ),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.lists(inner, max_size=2).map(tuple)
        | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=4,
)
BODIES = [
    lambda student, reference, x: expect(student.f(x), reference.f(x)),
    lambda student, reference, x: expect(student.f(x)[1], reference.f(x)[1]),
    lambda student, reference, x: expect(2 * student.f(x)[1], 2 * reference.f(x)[1]),
]


def is_shown_as(value, shown):
    """To the digits that are shown. An array is printed as a list."""
    if isinstance(value, np.ndarray):
        return is_shown_as(value.tolist(), shown)
    if isinstance(value, list | tuple | dict):
        keys = value if isinstance(value, dict) else range(len(value))
        alike = type(value) is type(shown) and len(value) == len(shown)
        return alike and all(is_shown_as(value[key], shown[key]) for key in keys)
    if isinstance(value, float | complex):
        near = [np.isclose(p(value), p(shown), 1e-5, 0, equal_nan=True) for p in (np.real, np.imag)]
        return all(near)
    return value == shown and type(value) is type(shown)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(x=plain, body=st.sampled_from(BODIES), wrap=st.sampled_from([tuple, list]))
def test_the_shown_call_pasted_gives_what_is_shown(x, body, wrap):
    def theirs(value):
        return wrap([value, 8.0])

    def ask(call, _):
        return reply_from(wire.encode(theirs(*wire.decode(call.arguments))))

    def right(call, _=None):
        return reply_from(wire.encode((1.0, 7.0)))

    options = CheckOptions("1", 1, False, False, False, False)
    case = Case(wire.encode({"x": x}), [], [])
    failure = CaseRun(options, {}.get, ask, right, lambda c: Model(right(c).value), case).run(body)
    check = Check(module="", name="", title="", options=options, functions=[], cases=[])
    functions = {"f": Function(name="f", parameters=["x"], outputs=2)}
    shown = {p.role: p.text for p in example(failure, check, functions, LANGUAGES["python"].syntax)}
    assert wire.encode(eval(shown["call"], {"np": np, "f": lambda v: v})) == wire.encode(x) or (
        "nan" in shown["call"]  # which has many encodings
    )
    pasted = eval(shown["call"], {"np": np, "f": theirs})
    assert is_shown_as(pasted, eval(shown["got"], {"nan": np.nan, "inf": np.inf}))


@pytest.mark.parametrize(
    "code",
    [
        "def mean(x): return [np.median(x)]",
        "def variance(x): return np.std(x)",
        "def summary(x): return [x.var(), x.mean()]",
        "def summary(x): return x.mean(), x",
        "def largest(x): return (x[-1],)",
    ],
)
def test_so_does_a_call_from_real_grading(code):
    result, names = score(code), {}
    exec(RIGHT + code, names)
    question = result[min(failed(result))]
    (call,), (got,) = parts(question, "call"), parts(question, "got")
    assert is_shown_as(wire.decode(wire.encode(eval(call, names))), eval(got))


def feedback(code, id):
    return score(code, FORMS, only=[id])[id]["feedback"]


def test_one_output_of_several_is_named_and_all_are_shown():
    assert feedback("def ends(x): return x[0], x[0]", "ends").startswith(
        "The 1st value of the result is right.\n\n"
        "The 2nd value of the result should be 5, and is 3.\n\n"
        "Smallest input that shows it:\n"
        "  ends(np.array([3., 5.]))\n"
        "  expected  (..., 5)\n"
        "  got       (3, 3)\n"
    )


def test_a_value_that_the_check_computed_is_not_passed_off_as_the_result():
    shown = feedback("def lowest(x): return x[-1]", "spread")
    assert shown.startswith(
        "This should hold: The highest less the lowest.\n"
        "  highest(np.array([3., 5.]))\n"
        "  got       5\n"
        "  lowest(np.array([3., 5.]))\n"
        "  got       5\n"
        "  compared  0\n"
        "  with      2\n"
    )
    shown = feedback("def axis(x): return -x / 2", "axis")
    assert "  got       [-1.5, -2.5]\n  compared  [1.5, 2.5]\n" in shown
    assert "The 1st entry of the compared value should be 0.514496, and is 1.5." in shown


def test_a_list_stays_a_list_and_a_tuple_of_one_keeps_its_comma():
    shown = feedback("def pairs(count): return [('b', str(n)) for n in range(count)]", "pairs")
    assert "  expected  [('a', '0')]\n  got       [('b', '0')]" in shown
    assert "The 1st value of the 1st entry of the result should be 'a', and is 'b'." in shown
    shown = feedback("def echo(value): return [value] * (value == 'word')", "echo")
    assert "  echo((('a', '1'),))\n" in shown


def test_a_long_result_is_shown_where_it_differs():
    shown = feedback(
        "def names(count): return [f'w{n + (n > 110)}' for n in range(count)]", "names"
    )
    assert "The 112th entry of the result should be 'w111', and is 'w112'." in shown
    assert "In all, 179 of the 290 entries are wrong." in shown
    assert (
        "expected  <a list of 290 strings: ..., 'w109', 'w110', 'w111', 'w112', 'w113', ...>"
        in shown
    )
    assert (
        "got       <a list of 290 strings: ..., 'w109', 'w110', 'w112', 'w113', 'w114', ...>"
        in shown
    )


def test_enough_digits_are_shown_to_see_the_difference():
    question = score("def largest(x): return max(x) * (1 + 3e-7) + 1e-30")["4"]
    assert parts(question, "expected") != parts(question, "got") != []


def test_a_long_failing_input_is_shrunk():
    code = "def highest(x): return max(x) + (len(x) > 10 and max(x) > 500)"
    shown = score(code, FORMS, ["spread"], brief=False)["spread"]["feedback"]
    assert shown.count("100.,") >= 10  # where a drawn case has hardly two alike


def test_a_call_that_would_give_something_else_when_pasted_says_so():
    code = "def largest(x, seen=[]):\n    seen.extend(x)\n    return max(seen)"
    assert "Does it keep something between calls" in score(code)["4"]["feedback"]
    assert "between calls" not in score("def largest(x): return min(x)")["4"]["feedback"]


@pytest.mark.parametrize(
    ("squash", "use", "cause"),
    [
        ("z[:] = expit(z); return z", "squash(z) + z - X @ w", "squash changes its argument z"),
        (
            "return list(expit(z))",
            "2 * squash(z) - expit(z)",
            "squash returns a list, not an array",
        ),
        ("return (*expit(z),)", "2 * squash(z) - expit(z)", "squash returns a tuple, not an array"),
        (
            "return expit(z)[:, None]",
            "squash(z) + 0 * z",
            "squash returns a matrix of one column, not a vector",
        ),
    ],
)
def test_the_habit_of_an_accepted_function_is_named_where_it_is_the_cause(squash, use, cause):
    code = f"def squash(z): {squash}\ndef scores(X, w): z = X @ w; return {use} + w.sum()"
    result = score(code, FORMS)
    assert failed(result) == {"scores"}
    assert f"fails because {cause}." in result["scores"]["feedback"]
    assert "because" not in feedback(code + " + 1", "scores")


@needs_octave
def test_so_is_a_row_in_octave():
    files = {
        "squash.m": "function y = squash(z)\n  y = 1 ./ (1 + exp(-z'));\nend\n",
        "scores.m": "function s = scores(X, w)\n  s = squash(X * w) + sum(w) + 0 * X(:, 1);\nend\n",
    }
    question = score(files, FORMS, only=["squash", "scores"])["scores"]
    assert "fails because squash returns a row, not a column." in question["feedback"]


def test_a_traceback_has_the_students_lines_and_none_of_ours():
    question = score("def half(x): return x[99]\ndef mean(x): return half(x)")["1"]
    (trace,) = parts(question, "traceback")
    assert trace.index("return half(x)") < trace.index("x[99]") < trace.index("IndexError")
    assert trace.count(".py") == trace.count("moments.py, line") == 2


def test_the_wrong_number_of_arguments_is_named():
    shown = score("def largest(x, axis): return np.max(x, axis)")["4"]["feedback"]
    assert "called with 1 argument, (x), but yours takes (x, axis)" in shown


def test_a_hidden_check_shows_only_its_verdict():
    question = score("def largest(x): print(x); assert max(x) < 100, x; return max(x)")["4"]
    assert question["score"] == 0.5
    assert question["feedback"] == "Failed 1 of 2 checks:\n  - A hidden check"


def test_a_hidden_case_cannot_be_carried_into_what_is_shown():
    code = "def largest(x, seen=[]):\n    seen.extend(x)\n    return max(seen) + 1"
    question = score(code)["4"]
    assert parts(question, "got") and "3133" not in str(question)


def test_feedback_holds_no_source_of_a_check_and_no_terminal_code():
    shown = score("def mean(x): return x.mean() + (list(x) == [1, 3])")["1"]["feedback"]
    assert "mean(np.array([1., 3.]))" in shown and "secret" not in shown
    question = score(r"def largest(x): raise ValueError('\x1b[2J\u202e')")["4"]
    assert parts(question, "traceback")[0].endswith(r"ValueError: \x1b[2J\u202e")
    assert question["feedback"].replace("\n", "").isprintable()


def test_prose_is_wrapped_only_by_the_report_that_needs_it():
    long = [FeedbackPart(Role.TEXT, "word " * 30), FeedbackPart(Role.CALL, "f(1, 2) " * 30)]
    assert len(as_text(long).splitlines()) == 2
    assert [len(line) < 41 for line in as_text(long, 40).splitlines()] == [True] * 4 + [False]


@needs_octave
def test_octave_is_shown_a_call_that_asks_for_every_output():
    files = {"ends.m": "function [a, b] = ends(x)\n  a = x(1);\n  b = a;\nend\n"}
    assert (
        "  [out1, out2] = ends([3; 5])\n  expected  out2 = 5\n  got       out1 = 3, out2 = 3\n"
    ) in feedback(files, "ends")
