"""Which mutants are made, and how each is named."""

import ast
import tomllib

import pytest

from grader.errors import InputError
from grader.verify.mutants import entry, equivalents
from grader.verify.mutator import Change, mutants


def made(source, functions=("f",)):
    return mutants(source.encode(), functions)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("(a + b) * c", {"(a - b) * c", "(a + b) / c", "a + b + c"}),
        ("a <= b", {"a < b", "a >= b"}),
        ("a.T @ b", {"a @ b", "a.T * b"}),
        ("a[-1]", {"a[0]", "a[-2]"}),
        ("0 ** a", {"1 ** a", "(-1) ** a", "0 * a"}),
        ("a[b, c]", {"a[c, b]", "a[b - 1, c]", "a[b, c - 1]"}),
        ("a[:b]", {"a[:]", "a[:b - 1]"}),
        ("a.sum(axis=0)", {"a.sum()", "a.sum(axis=1)", "a.sum(axis=-1)", "a.mean(axis=0)"}),
        ("not abs(a)", {"abs(a)", "not a"}),
        ("range(a)", {"range(1, a)"}),
        ("'text'", set()),
    ],
)
def test_each_mutant_has_one_change(expression, expected):
    found = made(f"def f(a, b, c):\n    return {expression}")
    assert {m.change.mutant.removeprefix("return ") for m in found} == expected
    assert all(ast.parse(m.source) and m.change.mutant in m.source for m in found)


def test_only_code_that_graded_functions_use_is_changed():
    source = """
RATE = 2
UNUSED = 3
def helper(x: list[int | None]):
    assert x > 0
    return RATE
def g(x): return f(x)
def f(x): return helper(x)
def h(x): return x
"""
    found = made(source, ["g", "f", "h"])
    assert [(m.change.mutant, m.line_number, m.reaches) for m in found] == [
        ("RATE = 3", 2, ["f", "g"]),
        ("RATE = 1", 2, ["f", "g"]),
    ]


def test_a_name_outlives_other_edits_and_tells_equal_lines_apart():
    before = made("def f(x):\n    x = -x\n    x = -x\n    return x")
    after = made('# new\ndef f(x):\n  "Doc."\n  print(x)\n  x = (\n -x)  # a\n  x=-x\n  return x')
    assert len(before) == 2
    assert [m.change for m in before] == [m.change for m in after]


def test_an_entry_can_be_pasted_and_needs_a_reason(tmp_path):
    change = Change("f", """return x["é\\n'"] + 1""", "return 0")
    text, path = entry(change), tmp_path / "equivalents.toml"
    assert tomllib.loads(text)["equivalent"][0]["reason"] == ""
    path.write_text(text, "utf-8")
    with pytest.raises(InputError, match=r"equivalents\.toml: give the reason"):
        equivalents(tmp_path)
    path.write_text(text.replace('reason = ""', 'reason = "Why."'), "utf-8-sig")
    assert equivalents(tmp_path) == [change]
