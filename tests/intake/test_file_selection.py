"""Which file is graded for each function, and what is said of the rest."""

from pathlib import PurePosixPath
from types import SimpleNamespace

import pytest

from grader.errors import InputError
from grader.languages.data_files import MAX_FILE
from grader.languages.file_selection import select_files
from grader.languages.known import LANGUAGES
from grader.languages.sources import Definition, Function, Source

A = "def fit_prior(y):\n    return y.mean()\n"
B = "def fit_prior(y):\n    return 0.5\n"
STUB = "def fit_prior(y):\n    raise NotImplementedError\n"
GIVEN = "def total(x):\n    return sum(x)\n"
FUNCTIONS = [
    Function(name="fit_prior", parameters=["y"]),
    Function(name="fit_priors", parameters=["y"]),
    Function(name="total", parameters=["x"], provided={"python": GIVEN}),
]


def read_toy(path, data):
    """A second language, with one function a file, named by its file."""
    text = data.decode()
    definitions = {PurePosixPath(path).stem: Definition(line=1, text=text, stub=not text)}
    return Source(path=path, language="toy", text=text, runnable=text, definitions=definitions)


@pytest.fixture(autouse=True)
def _toy_language(monkeypatch):
    toy = SimpleNamespace(name="toy", suffixes=(".toy",), read=read_toy)
    monkeypatch.setitem(LANGUAGES, "toy", toy)


def chosen(files):
    return select_files({path: text.encode() for path, text in files.items()}, "hw2", FUNCTIONS)


@pytest.mark.parametrize(
    "files",
    [
        {"w/mine.py": A, "w/old/hw2.py": B},
        {"src/mine.py": A, "hw2.py": STUB},
        {"HW2.py": A, "draft.py": B},
        {"fit_prior.py": A, "draft.py": B},
        {"mine.py": A, "test_hw2.py": "from mine import fit_prior"},
        {"mine.py": A, "a.py": "import mine\nfit_prior = mine.fit_prior(1)"},
        {"src/mine.py": A, "plots.py": "from scipy.stats import fit_prior"},
        {"mine.py": "fit_prior = np.mean", "old/mine.py": B},
        {"v2.py": A, "v1.py": B, "hw2.py": "from v2 import fit_prior"},
        {"hw2.py": "from src.mine import fit_prior", "src/mine.py": A, "draft.py": B},
        {"a.py": A, "b.py": f"# A copy.\ny = 3\n{A}"},
        {"a.py": A, "b.py": "def fit_prior(y:\n"},
        {"wrapper/hw2/hw2.py": A, "old/hw2.py": B},
        {"t/fit_prior.toy": "x", "hw2.py": STUB, "experiments.py": "from hw2 import fit_prior"},
        {"t/fit_prior.toy": "x", "test_hw2.py": "from hw2 import fit_prior"},
        {"hw2.py": A, "fit_prior.toy": ""},
    ],
    ids=lambda files: " ".join(files),
)
def test_the_first_file_has_the_best_claim(files):
    assert chosen(files).defined_in == {"fit_prior": next(iter(files))}


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": A, "b.py": B},
        {"a/hw2.py": A, "b/hw2.py": B},
        {"hw2.py": A, "fit_prior.toy": "x"},
        {f"v{n}.py": f"K = {n}\ndef fit_prior(y): return K" for n in (1, 2)},
    ],
)
def test_an_equal_claim_names_both(files):
    with pytest.raises(InputError, match=" and ".join(sorted(files)) + " each define fit_prior"):
        chosen(files)


def test_a_broken_file_is_not_replaced_by_an_older_one():
    program = chosen({"hw2.py": "def fit_prior(y):\n    print y\n", "old/hw2.py": A})
    assert program.defined_in == {}
    assert "hw2.py, line 2: this is Python 2" in program.missing["fit_prior"]
    assert program.notes == ["old/hw2.py also defines fit_prior, but hw2.py was graded."]


def test_only_a_changed_copy_of_a_provided_function_is_the_students():
    files = {"hw2.py": f"from total import total\n{A}"}
    for program in (chosen(files), chosen(files | {"total.py": f"# Given.\n{GIVEN}"})):
        assert "total" not in program.defined_in | program.missing
    assert chosen(files | {"total.py": "def total(x): return 0"}).defined_in["total"] == "total.py"


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"a.py": A.replace("fit", "Fit") + B.replace("fit", "FIT")}, "no telling which is meant"),
        ({"a.py": "Fit_prior = fit(3)"}, "Fit_prior (a.py, line 1) is. Its letter case differs"),
        ({"a.py": "class Fit_Prior:\n  k = 1"}, "it may be something else"),
        ({"a.py": A.replace("prior", "proir")}, "fit_proir is (a.py, line 1). Its spelling"),
        ({"a.txt": A, "b.txt": B, "hw2.py": STUB}, "a.txt and b.txt each define fit_prior"),
        ({"a.py": "", "a.html": "<b>def</b> <i>fit_prior</i>(y):"}, "a.html, which cannot be run"),
        ({"a.py": "", "a.pdf": ""}, "Code in a.pdf cannot be run. Hand in the notebook"),
        ({"a.py": f"\n'''{A}'''"}, "written at a.py, line 2, but in a comment, a string"),
        ({"a.py": "class Bayes:\n  def fit_prior(self): return 1"}, "inside the class Bayes"),
        ({"a.py": "if __name__ == '__main__':\n  def fit_prior(): return 1"}, "an import skips"),
        ({"a.py": A + STUB}, "an empty version at a.py, line 3 replaces it"),
        ({"hw2.py": STUB}, "still an empty stub (hw2.py, line 1)"),
        ({"a.py": A.replace("prior", "priors")}, "is not defined. It was looked for in a.py."),
    ],
)
def test_a_near_miss_is_named_and_not_graded(files, says):
    program = chosen(files)
    assert "fit_prior" not in program.defined_in
    assert says in program.missing["fit_prior"]


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"a.pdf": "", "README": "My work"}, "no code .* holds README and a.pdf"),
        ({"hw2.py": STUB, "hw2.ipynb": '{"cells": ['}, "hw2.ipynb cannot be read"),
    ],
)
def test_nothing_to_grade_is_no_zero(files, says):
    with pytest.raises(InputError, match=says):
        chosen(files)


def test_helpers_and_data_come_along():
    needed = {
        "hw2.py": f"import tools\nfrom lib.maths import add\n{A}",
        "tools.py": "import deeper",
        "deeper.py": "",
        "lib/__init__.py": "",
        "lib/maths.py": "",
    }
    rest = {"old/tools.py": "", "experiments.py": "import hw2", "conftest.py": "", "a.pdf": ""}
    program = chosen(needed | rest | {"k.json": "1", "big.csv": "0" * (MAX_FILE + 1)})
    assert program.sources.keys() == needed.keys()
    assert program.data == {"k.json": b"1"}
