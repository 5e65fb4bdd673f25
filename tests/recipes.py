"""The assignments of docs/recipes.md, built from its text."""

import atexit
import re
import tempfile
from functools import cache
from pathlib import Path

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
    files = {n: HEAD + text if n.startswith("test_") else text for n, text in files.items()}
    return write(Path(scratch.name, name), files)


@cache
def recipe(name):
    return assignment(RECIPES[name])


def solution(name):
    """As a hand-in."""
    files = RECIPES[name].items()
    return {n.removeprefix("solution/"): text for n, text in files if n.startswith("solution")}
