"""What a Python file or notebook is found to define."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.languages.reading import read

FIRST = 'def first(x):\n    """Doc."""\n    return x + 1\n'
LAST = 'STEP = 2\n\n@(lambda f: f)\ndef last(x):\n    """Doc."""\n    return x + STEP\n'


def source(text):
    return read("a.py", text.encode())


def notebook(*cells, **metadata):
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    cells.insert(0, {"cell_type": "markdown", "source": "# Title"})
    return read("a.ipynb", json.dumps({"cells": cells, "metadata": metadata}).encode())


def run(found):
    assert found.runnable.count("\n") == found.text.count("\n")
    names = {}
    exec(found.runnable, names)
    return names


def test_other_files_are_not_python():
    assert read("a.csv", b"") is None
    assert read("A.PY", b"").language == "python"


@pytest.mark.parametrize(
    "data",
    [
        "word = 'é'\r\nx = 1\r\n".encode("utf-8-sig"),
        "word = 'é'\rx = 1\r".encode(),
        "word = 'é'\r\n".encode("utf-16"),
        "#!/bin/python\r# coding: latin-1\rword = 'é'\r".encode("latin-1"),
        "# coding: nonsense\nword = 'é'\n".encode(),
        b"# Ren\xe9\n" + "word = 'é'\n".encode(),
    ],
)
def test_however_it_was_saved(data):
    assert run(read("a.py", data))["word"] == "é"


def test_a_stray_byte_is_read_as_the_tags_in_marks_sheets_expect():
    assert read("a.py", b"# Ren\xe9 \r\n").text == "# Ren\ufffd \n"


@pytest.mark.parametrize(
    ("body", "stub"),
    [
        ('"""Doc."""', True),
        ("pass; ...; return", True),
        ("raise NotImplementedError('later')", True),
        ("return 0", False),
        ("raise ValueError", False),
    ],
)
def test_stubs(body, stub):
    assert source(f"def f(x):\n    {body}\n").definitions["f"].stub is stub


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("def f(): return 1\ndef f(): return 2", 2),
        ("import numpy as np\nf = np.mean", 2),
        ("g, f = min, max", 1),
        ("try:\n    from fast import f\nexcept ImportError:\n    def f(): return 1", 4),
        ("if ready:\n    def f(): return 1\nelse:\n    f = None", 2),
        ("def f(): return 1\nif False:\n    def f(): pass", 1),
        ("def f(): return 1\nf = cache(f)", 1),
        ("def f(): return 1\nif __name__ == '__main__':\n    f = 3", 1),
        ("def f(): return 1\ndel f", None),
        ("class A:\n    def f(self): return 1", None),
        ("def f(x):\n    return " + "x + " * 600 + "x", 1),
    ],
    ids=range(11),
)
def test_the_definition_that_python_ends_up_with(text, line):
    found = source(text).definitions.get("f")
    assert (found and found.line) == line


def test_copies_compare_equal():
    def text(code):
        return source(code).definitions["first"].text

    assert text("def first( x ):  # mine\n\treturn (x+1)") == text(FIRST)
    assert text("def first(x): return x - 1") != text(FIRST) != text("def first(x): return 1 + x")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("print 'x'", "Python 2"),
        ("print x, 1", "Python 2"),
        ("if x <> 1: pass", "Python 2"),
        ("raise ValueError, 'x'", "Python 2"),
        ("return (x + 1", "never closed"),
        ("print(x", "never closed"),
        ("return x + 1)", "unmatched"),
        ("return 'x", "unterminated string"),
        ('"""Doc.', "unterminated triple"),
        ("if x\n        pass", "expected ':'"),
        ("break", "outside loop"),
        ("return x \N{MINUS SIGN} 1", "invalid character"),
        ("return \0", "null bytes"),
    ],
)
def test_a_syntax_error_costs_only_its_function(body, cause):
    found = source(f"{FIRST}\ndef broken(x):\n    {body}\n\n{LAST}")
    names = run(found)
    assert (names["first"](1), names["last"](1)) == (2, 3)
    problem = found.definitions["broken"].problem
    assert problem.startswith("a.py, line 6: ")
    assert cause in problem
    assert ("Python 2" in problem) == (cause == "Python 2")
    assert body.split("\n")[0].rstrip("\0") in problem
    assert found.notes == []


def test_an_error_outside_any_function_is_a_note():
    valid = 'T = """\nnot code\n"""\nL = [\n1,\n]\ntry:\n    A = 1\nexcept OSError:\n    A = 2\n'
    found = source(f"print 'hello'\n{valid}{LAST}")
    assert {"T", "L", "A", "last"} <= run(found).keys()
    assert len(found.notes) == 1
    assert "a.py, line 1: this is Python 2" in found.notes[0]


def test_a_notebook():
    found = notebook(
        "%matplotlib inline\n!echo it's \\\n  here\nfiles = !ls\nlen?\npip install six\nA = 1",
        "%%bash\nB=1\n",
        "%%time\nC = (7\n     % 4\n     != 0)\nif C:\n    !ls\nT = '''\n%kept\n'''",
        "  D = 4",
        "E = 5\ndef broken(:\n    pass",
        FIRST,
    )
    names = run(found)
    assert [names.get(name) for name in "ABCDET"] == [1, None, True, 4, 5, "\n%kept\n"]
    assert found.notes == []
    assert found.definitions["broken"].problem.startswith("a.ipynb, cell 6, line 2: ")
    assert found.place(found.definitions["first"].line) == "a.ipynb, cell 7, line 1"


def test_a_notebook_that_imports_its_own_cell():
    found = notebook(f"%%writefile hw2.py\n{FIRST}", "from hw2 import first")
    assert not found.definitions["first"].borrowed


def test_files_that_cannot_be_read_say_why():
    assert "damaged" in read("a.ipynb", b'{"cells": [').problem
    assert "written in R" in notebook("x <- 1", language_info={"name": "R"}).problem
    assert "1,000,000 characters" in source("#" * 1_000_001).problem
    assert "never closed" in source(f"x = ( #{'.' * 9000}\n" * 100).problem
    assert "500 syntax errors" in source("print x\n" * 501).problem


PIECES = [
    "def f(x):",
    "\n",
    "\n",
    "    ",
    "\t",
    "\f",
    '"""',
    "'",
    "(",
    ")",
    "\\",
    "@",
    "#",
    "x = 1",
]
PIECES += ["return x", "else:", "if x:", "class A:", "%", "%%time", "!", "\r", "\0", "import a"]
PIECES += ["%run ", "%time ", "%pylab", "# %%\n", "# ", "get_ipython().magic('time \\r')"]


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_whatever_the_text_what_is_left_compiles_line_for_line(text):
    for found in (source(text), notebook(text, FIRST)):
        assert not found.problem
        assert found.runnable.count("\n") == found.text.count("\n")
        compile(found.runnable, "a.py", "exec")
    assert "first" in found.definitions
