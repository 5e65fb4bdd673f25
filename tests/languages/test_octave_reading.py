"""The trusted side of Octave: reading files, and a worker's answers. No Octave is needed."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.languages.adapter import Rules
from grader.languages.file_selection import select_files
from grader.languages.known import LANGUAGES
from grader.languages.octave import messages
from grader.languages.sources import Function
from grader.sandbox.launch import Limits
from grader.scripts.steps import Call
from grader.values import wire

OCTAVE = LANGUAGES["octave"]
F = Function(name="f", parameters=["x"])
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def program(files, *functions):
    files = {path: text.encode() for path, text in files.items()}
    return select_files(files, "hw", functions or [F])


@pytest.mark.parametrize(
    "body",
    [
        "y = x(end) + x{end}(end);",
        "y = [x' 'end' x.' \"end \\\" if\"]; z = x ' + 1; % if it's",
        "s.end = 1; s.function = 2; y = s.if;",
        "%{\nfunction no\n#{\nend\n#}\nif\n%}\ny = 1;",
        "y = [1, ... for\n 2\n 3];",
        "dbstop if error\ndisp 'end; if'",
        "do x--; until x < 0\nunwind_protect, y = 1; unwind_protect_cleanup end",
        "if (x) y = 1; else if x' y = 2; end end",
        "switch x, case'if', y = 1; otherwise, try, y = 2; catch e, end; endswitch",
        "function nested\n  y = 1;\nend",
        "arguments\n  x\nend\ny = 1;",
    ],
)
def test_a_function_ends_where_octave_ends_it(body):
    text = f"1;\nfunction y = f(x)\n{body}\nend\nleftover(1)\nfunction g\nend\n"
    definitions = OCTAVE.read("hw.m", text.encode()).definitions
    assert list(definitions) == ["f", "g"]
    assert definitions["g"].line == 6 + body.count("\n")
    assert "leftover" not in definitions["f"].uses


def test_uses_are_calls_and_not_variables_fields_or_comments():
    text = "function y = f(x)\n  % old\n  p = s.field + g(x);\n  y = feval('h', p, @k);\nend"
    assert OCTAVE.read("f.m", text.encode()).definitions["f"].uses == ["feval", "g", "h", "k", "s"]


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"f.m": "function [y] = f(x)\n  %% Your code here\nend"}, "still an empty stub"),
        ({"f.m": "function y = f(x)\n"}, "still an empty stub"),
        (OCTAVE.syntax.stubs("hw", [F]), "still an empty stub"),
        ({"f.m": "y = x + 1;"}, "f.m is a script"),
        ({"hw.m": "1;\nf = @(x) x;"}, "variable of a script (hw.m, line 2)"),
        ({"a.m": "1;\nfunction F\n1;\nend", "b.m": "1;\nfunction F\n2;\nend"}, "each define f"),
    ],
)
def test_a_near_miss_is_named(files, why):
    assert why in program(files).missing["f"]


def test_a_stub_has_the_signature_and_the_docstring():
    function = Function(name="f", parameters=["x", "until"], doc="One.\n\nTwo.", outputs=2)
    given = Function(name="g", parameters=[], provided={"octave": "as given"})
    files = OCTAVE.syntax.stubs("hw", [function, given])
    assert files["f.m"].startswith("function [result1, result2] = f(x, until_)\n  % One.\n  %\n")
    assert files["g.m"] == "as given"


def test_only_a_changed_copy_of_a_provided_function_is_the_students():
    text = "function y = f(x)\n  y = sum(x);\nend\n"
    provided = Function(name="f", parameters=["x"], provided={"octave": text})
    assert not program(
        {"f.m": "function y=f(x) % mine\ny=sum(x)\nendfunction"}, provided
    ).defined_in
    assert not program(
        {"g.m": "function g\nend\n" + text.replace("sum", "max")}, provided
    ).defined_in
    assert program({"f.m": text.replace("sum", "max")}, provided).defined_in == {"f": "f.m"}


def test_a_file_past_the_limits_is_refused():
    assert "1,000,000 characters" in OCTAVE.read("f.m", b"x" * 1_000_001).problem
    assert "500 functions" in OCTAVE.read("f.m", b"function f\n" * 501).problem


WORDS = "function f g end endfunction if global classdef = ( ) [ ] ' \" %{ %} ... , ; . @ 1 é \0"


@seeded
@given(st.lists(st.sampled_from([*WORDS.split(), "\n", "\nfunction y = f(x)\ng\n"]), max_size=30))
def test_any_text_can_be_read_and_laid_out(words):
    text = " ".join(words)
    chosen = program({"f.m": text, "g.m": text})
    assert "f" in chosen.defined_in or "f" in chosen.missing
    assert OCTAVE.runner(chosen, Rules({"f": F}, [], Limits())).request(
        [Call("f", wire.encode([]))], []
    )


@seeded
@given(st.lists(st.sampled_from([*range(-1, 9), 2**40, 1e300, np.nan, np.inf]), max_size=16))
def test_a_garbled_answer_is_a_value_error_at_worst(numbers):
    for start in ([], [0, 1], [0, -1]):
        with suppress(ValueError):
            assert len(repr(messages.said(np.array([*start, *numbers], float).tobytes()))) < 2000


@pytest.mark.parametrize(
    "value",
    [
        [0, 2, 2**40, 2**40],
        [4, 2, 2**40, 1],
        [5, 2**40],
        [7, 2, 2**40, 1],
        [7, 2, 1, 1, 2**40],
        [4, 2, 1, 1] * 5000,
        [9],
    ],
)
def test_an_answer_that_claims_more_than_it_holds_is_refused(value):
    with pytest.raises(ValueError, match=r"cut short|too deeply|not a valid"):
        messages.said(np.array([0, 1, *value], float).tobytes())
