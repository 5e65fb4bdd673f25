"""The assignments of docs/recipes.md, built from its text."""

import atexit
import re
import tempfile
from functools import cache
from pathlib import Path

import pytest
from classroom import ROOT, write

_PAGE = (ROOT / "docs/recipes.md").read_text()
HEAD = re.search(r"```python\n(.*?)```", _PAGE, re.DOTALL)[1]
_NAMES = "values class cache callbacks in_place random pandas torch variables program starter"
_SECTIONS = _PAGE.split("\n## ")[2:]
RECIPES = {
    name: dict(re.findall(r"```\w+\n# (\S+)\n(.*?)```", section, re.DOTALL))
    for name, section in zip(_NAMES.split(), _SECTIONS, strict=True)
}
HEAVY = {"random", "pandas", "torch"}


def assignment(files, name="hw"):
    """A new folder. Its checks begin as those of the page do."""
    atexit.register((scratch := tempfile.TemporaryDirectory()).cleanup)
    head = f'"""PYTEST_DONT_REWRITE, as nothing does in grading."""\n{HEAD}'
    files = {n: head + text if n.startswith("test_") else text for n, text in files.items()}
    return write(Path(scratch.name, name), files)


@cache
def recipe(name):
    return assignment(RECIPES[name])


def solution(name):
    """As a hand-in."""
    files = RECIPES[name].items()
    return {n.removeprefix("solution/"): text for n, text in files if n.startswith("solution")}


def asking(*names, head="", kind="functions"):
    """An assignment.toml with a question of 2 points for each name. Its id is the name."""
    questions = (f'[[question]]\nid = "{n}"\n{kind} = ["{n}"]\npoints = 2\n' for n in names)
    return "\n".join([head, *questions])


def changed(files, *changes):
    """With each pair of texts replaced, in whichever file has the first."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert any(old in text for text in files.values()), old
        files = {name: text.replace(old, new) for name, text in files.items()}
    return files


# For each recipe: a slip, the questions that it costs, and what the student is told.
SLIPS = {
    "values": (("raise ValueError", "raise KeyError"), {"1"}, "This should raise ValueError."),
    "class": (("X.min(axis=0)", "X.min()"), {"1"}, "scaler.low"),
    "cache": (("cache**2", "cache"), {"2"}, "result[1])"),
    "callbacks": (("(2 * h)", "h"), {"1"}, "derivative(lambda v: v ** 3, h=0.1)"),
    "in_place": ((", out=gradient", ""), {"1"}, "of the argument gradients['W'] should be 2"),
    "random": (("KNeighborsClassifier()", "KNeighborsClassifier(399)"), {"1"}, "of the new points"),
    "pandas": (('days="count"', 'count="count"'), {"1"}, "lacks the column 'days'"),
    "torch": (("x + self.layer(x).relu()", "(x + self.layer(x)).relu()"), {"1"}, "Residual(2)"),
    "variables": (("np.median", "np.mean"), {"1"}, "expected  5"),
    "program": (("sorted(set(", "sorted(list("), {"1"}, "python count.py in.txt out.txt"),
    "starter": (
        ("np.sqrt((differences(A, B) ** 2).sum(axis=2))", "np.linalg.norm(A[:, None] - B, axis=2)"),
        {"1"},
        "without numpy.linalg.norm",
    ),
}
EACH = [pytest.param(name, marks=[pytest.mark.slow] * (name in HEAVY)) for name in RECIPES]
