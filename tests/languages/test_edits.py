"""The trees that edits are made on, and that the edits keep the rest of the code as it was."""

import ast

import pytest
from classroom import HW1, HW2

from grader.edits.candidates import LEVELS, candidates
from grader.edits.code import Code
from grader.edits.tree import Block, Is
from grader.languages.known import LANGUAGES


def edited(language, text, levels=LEVELS):
    dialect, text = LANGUAGES[language].dialect, f"{text}\n"
    code = Code(Block("", 1, text), dialect.parse(text), dialect, range(99), {}, "np.")
    edits = (edit for level in levels for edit in candidates(code, level))
    return {code.edited(edit.splices).strip() for edit in edits}


def outline(node, text):
    inner = " ".join(outline(part, text) for part in node.parts)
    return f"<{inner}>" if inner else text[node.start : node.end]


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("-a^2 + b'*c", "<<<a 2>> <<b> c>>"),
        ("2.*x./1e-3 - .5", "<<<2 x> 1e-3> .5>"),
        ("[a -b, c - d; e (f)]", "<a <b> <c d> e <f>>"),
        ("x(2:end - 1, :) ~= 'a+b' && y", "<<<x <2 <end 1>> :> 'a+b'> y>"),
        ("f(@(v) v + 1, s.w)", "<f <v <v 1>> <s>>"),
    ],
)
def test_octave_is_grouped_as_octave_does(text, tree):
    (statement,) = LANGUAGES["octave"].dialect.parse(text).parts
    assert outline(statement.parts[0], text) == tree


def test_every_statement_of_the_octave_answers_is_understood():
    for path in [*HW1.glob("alternatives/octave/*.m"), *HW2.glob("alternatives/octave/*.m")]:
        text = path.read_text()
        nodes = LANGUAGES["octave"].dialect.parse(text).walk()
        found = {text.count("\n", 0, node.start) for node in nodes if node.kind is Is.ASSIGNMENT}
        lines = enumerate(line.strip() for line in text.split("\n"))
        assert found >= {
            n for n, line in lines if " = " in line and not line.startswith(("f", "%"))
        }


@pytest.mark.parametrize("path", [HW1 / "alternatives/loops.py", HW2 / "solution.py"])
def test_every_python_expression_has_its_own_text(path):
    text = path.read_text()
    nodes = [node for node in LANGUAGES["python"].dialect.parse(text).walk() if node.is_value]
    found = {ast.dump(ast.parse(f"({text[n.start : n.end]})").body[0].value) for n in nodes}
    assert found >= {ast.dump(n) for n in ast.walk(ast.parse(text)) if isinstance(n, ast.Call)}


@pytest.mark.parametrize(
    ("language", "wrong", "right"),
    [
        ("python", "a - b * c", "(a - b) * c"),
        ("python", "np.log(a) / b", "np.log(a / b)"),
        ("python", "c / np.log(np.prod(a))", "c / np.sum(np.log(a))"),
        ("python", "z = c ** x", "z = c ** (x + 1)"),
        ("python", "np.sum(a + b, axis=1)", "np.sum(a, axis=1) + b"),
        ("python", "z = t * f(1 - y)", "z = t * f(1 - y) + (1 - t) * f(y)"),
        ("python", "np.log(a) - np.log(b)", "np.log2(a) - np.log2(b)"),
        ("octave", "z = 1 / (1 + exp(-x))", "z = 1 ./ (1 + exp(-x))"),
        ("octave", "z = max(X)", "z = max(X, [], 2)"),
        ("octave", "z = x(i-1)", "z = x(i-(-1))"),
    ],
)
def test_an_edit_has_brackets_just_where_it_needs_them(language, wrong, right):
    head = "def f(q):\n " if language == "python" else "q = 1;\n"
    assert head + right in edited(language, head + wrong)
