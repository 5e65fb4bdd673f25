"""Hand-ins whose names or forms are not the usual ones, graded as they were meant."""

import json

import pytest
from classroom import (
    MOMENTS,
    TRUST,
    by_id,
    failed,
    grader,
    needs_octave,
    parts,
    score,
    write,
)
from intake.intake_kit import zipped
from recipes import changed, recipe, solution

from grader.languages.file_selection import select_files
from grader.languages.reading import languages_in
from grader.languages.sources import Course, Function
from grader.scripts.steps import Kind

MEAN = "def mean(x):\n    return sum(x) / len(x)\n"
REST = """\
def variance(x):
    return mean((x - mean(x)) ** 2)
def summary(x):
    return mean(x), variance(x)
def largest(x):
    return max(x)
"""
ALL = MEAN + REST
WRONG = ALL.replace("/ len(x)", "* len(x)")
SHARE = "def share(x):\n    return sum(x) / len(x)\n"
BY_SHARE = f"def mean(x):\n    return share(x)\n{REST}"
BY_ONE = f"def mean(x):\n    return ONE * sum(x) / len(x)\n{REST}"
COLAB = "# Commented out IPython magic to ensure Python compatibility.\n"
MARIMO = f"""\
import marimo
app = marimo.App()
with app.setup:
    import marimo as mo
@app.cell
def _(HALF):
    ONE = 2 * HALF
    def mean(x):
        return ONE * sum(x) / len(x)
    return (mean,)
@app.cell(hide_code=True)
def _():
    mo.md("Text")
    HALF = 0.5
    return (HALF,)
@app.function
{REST.replace(f"{chr(10)}def", f"{chr(10)}@app.function{chr(10)}def")}
if __name__ == "__main__":
    app.run()
"""


def notebook(*cells, language="python"):
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": cells, "metadata": {"language_info": {"name": language}}}, indent=1)


def commented(code):
    return "".join(f"# {line}\n" for line in code.splitlines())


def folded(code, magic="time"):
    return f"get_ipython().run_cell_magic({magic!r}, '', {code!r})\n"


def reading(name):
    return f"def largest(x):\n    return max(x) * int(open('{name}').read(1))\n"


# Each with what the student and staff are told, if anything.
RIGHT = {
    "case": ({"a.py": ALL.replace("mean", "Mean")}, "Mean was graded as mean"),
    "case-numpy": (
        {"a.py": f"from numpy import *\ndef Mean(x): return mean(x)\n{REST}"},
        "Mean was graded as mean",
    ),
    "case-stub": (
        {"a.py": f"def mean(x): pass\n{MEAN.replace('mean', 'MEAN')}{REST}"},
        "MEAN was graded as mean",
    ),
    "no-extension": ({"moments": ALL}, "moments was read as Python code. Name it moments.py."),
    "txt": ({"moments.py.txt": ALL.encode("utf-16"), "moments.py": ""}, "Name it moments.py."),
    "helper-txt": (
        {"a.py": f"from tools import share\n{BY_SHARE}", "tools.txt": SHARE},
        "tools.txt",
    ),
    "helper-PY": ({"a.PY": f"from tools import share\n{BY_SHARE}", "tools.PY": SHARE}, ""),
    "helper-case": (
        {"a.py": f"import Tools\nshare = Tools.share\n{BY_SHARE}", "tools.py": SHARE},
        "a.py uses Tools, and tools.py was taken for it",
    ),
    "data-case": ({"a.py": ALL + reading("One.CSV"), "one.csv": "1"}, "one.csv was taken for it"),
    "data-large": ({"a.py": ALL, "big.csv": "1" * 2**21}, "big.csv. A data file may hold at most"),
    "data-unread": ({"a.py": ALL, "big.npy": "1" * 5 * 2**20}, "big.npy. A data file may hold"),
    "data-many": ({"a.py": ALL} | {f"{n:03}.csv": "1" for n in range(501)}, "500.csv. Data may"),
    "not-displaced": (
        {
            "deep/a.py": ALL,
            "moments.txt": WRONG,
            "moments.py": notebook(WRONG),
            "b.py": folded(WRONG),
        },
        "",
    ),
    "json-py": ({"a.py": notebook(ALL)}, "a.py was read as a Jupyter notebook. Name it a.ipynb."),
    "json-large": ({"a.ipynb.txt": notebook(ALL) + " " * 5 * 2**20}, "Name it a.ipynb."),
    "python-ipynb": ({"a.ipynb": ALL}, "a.ipynb was read as Python code"),
    "nbformat-3": (
        {"a.ipynb": json.dumps({"worksheets": [{"cells": [{"cell_type": "code", "input": ALL}]}]})},
        "",
    ),
    "nbconvert": (
        {
            "a.py": "get_ipython().system('ls')\nget_ipython().magic(u'time HALF = .5')\n"
            f"ONE = get_ipython().run_line_magic('time', '2 * HALF')\n{folded(BY_ONE)}"
        },
        "",
    ),
    "beside-export": (
        {
            "a.ipynb": notebook("%time ONE = 1", BY_ONE),
            "a.py": f"get_ipython().run_line_magic('time', 'ONE = 1')\n{BY_ONE}",
        },
        "",
    ),
    "colab": (
        {
            "a.py": "from google.colab import drive\ndrive.mount('/content/drive')\n"
            f"{COLAB}# %time ONE = 1\n\n{COLAB}# %%time\n{commented(BY_ONE)}\n# ONE = 2\n"
        },
        "",
    ),
    "colab-own-comment": ({"a.py": f"{COLAB}{ALL}#         %time mean([1])\n"}, ""),
    "colab-tried": (
        {"a.py": f"try:\n import google.colab\n ONE = 2\nexcept:\n ONE = 1\n{BY_ONE}"},
        "",
    ),
    "jupytext": ({"a.py": f"# %%\n# !pip install x\n# %time ONE = 1\n# %%\n{BY_ONE}"}, ""),
    "percent": ({"a.py": f"# %%\n!pip install x\n%prun -q -s time ONE = 1\n{BY_ONE}"}, ""),
    "own-comments": (
        {"moments.py": f"# %%\nONE = 1\n# %time ONE = 2\n# %run b.py\n{BY_ONE}", "b.py": "ONE = 3"},
        "",
    ),
    "not-a-notebook": (
        {"a.py": f"try:\n get_ipython().__class__\n ONE = 2\nexcept:\n ONE = 1\n{BY_ONE}"},
        "",
    ),
    "named-like-a-library": (
        {"notebook.ipynb": notebook("from tqdm.notebook import tqdm\nONE, = tqdm([1])", BY_ONE)},
        "",
    ),
    "quoted": ({"hw": ALL, "answers.md": f"```python\n{REST}```\n"}, "hw was read as Python"),
    "marimo": ({"a.py": MARIMO}, ""),
    "quarto": ({"a.qmd": f"It's text.\n```{{python}}\n#| echo: false\n{ALL}```\n"}, ""),
    "r-markdown": (
        {"a.Rmd": f"format_name: rmarkdown\n```{{python}}\n# %time ONE = 1\n{BY_ONE}```\n"},
        "",
    ),
    "myst": ({"a.md": f"```{{code-cell}} ipython3\n:tags: [x]\n{ALL}```\n"}, "code blocks of a.md"),
    "run": (
        {"a.ipynb": notebook('%run -t -N 1 "./my tools.py" 3', BY_SHARE), "my tools.py": SHARE},
        "",
    ),
    "run-notebook": (
        {
            "a.ipynb": notebook("HALF = 0.5\n%run -i b.ipynb", BY_ONE),
            "b.ipynb": notebook("ONE = 2 * HALF\n%run a.ipynb"),
        },
        "",
    ),
    "load": ({"a.ipynb": notebook("%load tools.py", BY_SHARE), "tools.py": SHARE}, ""),
    "writefile": (
        {
            "a.ipynb": notebook(
                "%%file tools.py\nK = 1",
                f"%%writefile -a tools.py\n{SHARE}",
                "%run tools.py\nimport tools\nONE = tools.share([tools.K])",
                "%timeit ONE = 2",
                BY_ONE,
            )
        },
        "",
    ),
    "writefile-over-stub": (
        {
            "a.ipynb": notebook(f"%%writefile b.py\n{MEAN}", "from b import mean", REST),
            "b.py": "def mean(x): pass",
        },
        "",
    ),
    "writefile-wrapped": (
        {
            "a.ipynb": notebook(
                f"%%writefile b.py\n{WRONG}",
                "import b as c\ndef mean(x): return c.mean(x)",
                f"%%writefile b.py\n{ALL}",
                *["def mean(x): return c.mean(x)"] * 2,
            )
        },
        "",
    ),
    "pylab": ({"a.ipynb": notebook("%pylab inline\nONE = np.exp(0) * numpy.exp(0)", BY_ONE)}, ""),
    "display": (
        {"a.ipynb": notebook(ALL, "def largest(x):\n from IPython import display\n return max(x)")},
        "",
    ),
}
OTHERS = {
    "case-wrong": {"a.py": WRONG.replace("mean", "Mean")},
    "export-wrong": {"a.py": folded("A = 1\nB = 2\n") * 2 + folded(WRONG)},
    "only-quoted": {
        "a.py": REST,
        "README.md": f"```python\n{MEAN}```\n",
        "chat.txt": f"The lecture showed this:\n{MEAN}",
        "a.py.bak2": MEAN,
    },
    "timeit": {"a.ipynb": notebook(f"%%timeit\n{MEAN}", REST)},
    "other-kind": {"a.py": ALL + reading("one.dat"), "one.dat": "1", "two.dat": "2"},
    "only-a-page": {"a.html": "<span>def</span> <span>mean</span>(x):"},
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("meant")
    for student, files in ({name: files for name, (files, _) in RIGHT.items()} | OTHERS).items():
        write(folder / "class" / student, files)
    done = grader("grade", MOMENTS, folder / "class", "--out", folder / "out", *TRUST)
    assert done.returncode == 0, done.stderr
    submissions = json.loads((folder / "out/results.json").read_text())["submissions"]
    page = (folder / "out/index.html").read_text()
    return {each["student"]: by_id(each) for each in submissions} | {"staff": (done.stdout, page)}


@pytest.mark.parametrize("student", RIGHT)
def test_a_right_answer_keeps_its_points(graded, student):
    result, told = graded[student], RIGHT[student][1]
    assert result["score"] == 10
    assert result["notes"] == result["notices"]
    assert len(result["notices"]) == bool(told)
    assert all(told in text for text in [*result["notices"], *graded["staff"]])


def test_another_letter_case_holds_through_follow_through_and_the_search(graded):
    result = graded["case-wrong"]
    assert failed(result) == {"1"}
    assert result["1"]["suspect"] == {"file": "a.py", "line": 2}


def test_a_folded_cell_is_placed_at_its_line_in_the_file(graded):
    result = graded["export-wrong"]
    assert failed(result) == {"1"}
    assert parts(result["1"], "line") == ["a.py, line 3    return sum(x) * len(x)"]


def test_code_that_is_only_quoted_is_no_answer(graded):
    assert graded["only-quoted"]["1"]["status"] == "missing"


def test_what_cannot_be_run_is_named(graded):
    assert "a.ipynb, cell 1, line 2, but in a comment" in graded["timeit"]["1"]["feedback"]
    assert "Code in a.html cannot be run" in graded["only-a-page"]["problem"]
    (notice,) = graded["other-kind"]["notices"]
    assert "code: one.dat. Only .json, .csv" in notice


def selected(files, *functions, **course):
    files = {path: text.encode() for path, text in files.items()}
    functions = [Function(name=name, parameters=[], kind=kind) for name, kind in functions]
    return select_files(files, "hw", functions, Course(**course))


def test_a_write_up_is_enough_where_no_code_is_asked_for(tmp_path):
    essay = {"assignment.toml": '[[question]]\nid = "1"\nmanual = 5\n', "solution.py": ""}
    write(tmp_path / "essay", essay)
    write(tmp_path / "class", {"ada/a.pdf": "%PDF", "ben/a.ipynb": "{", "cy/a.m": "1"})
    done = grader("grade", "essay", "class", "--out", "out", *TRUST, cwd=tmp_path)
    assert "3 pending" in done.stdout
    submissions = json.loads((tmp_path / "out/results.json").read_text())["submissions"]
    assert [(each["score"], each["problem"]) for each in submissions] == [(0, "")] * 3


def test_two_readings_are_not_guessed_between():
    both = selected({"a.py": "def F(): return 1"}, ("f", Kind.FUNCTION), ("F", Kind.FUNCTION))
    assert "also asks for F, so letter case matters" in both.missing["f"]
    both = selected({"a.py": "def F(): return 1\nf = F()"}, ("f", Kind.FUNCTION))
    assert "not defined as a function, but F (a.py, line 1) is" in both.notes[0]
    variable = selected({"a.py": "x = 1"}, ("X", Kind.VARIABLE))
    assert "x (a.py, line 1) is. Its letter case differs" in variable.missing["X"]


def test_a_syntax_error_makes_no_conflict_of_an_export():
    broken = "def f(x):\n    return x +\n"
    files = {"a.ipynb": notebook(broken), "a.py": f"{broken}\n# In[2]:\n"}
    assert "SyntaxError" in selected(files, ("f", Kind.FUNCTION)).missing["f"]


def test_a_class_a_method_and_a_program():
    code = "class Knn:\n    def Fit(self): return 1\n"
    program = selected(
        {"a.py": code, "Sort": "import sys"}, ("KNN.fit", Kind.METHOD), ("sort.py", Kind.PROGRAM)
    )
    assert program.spellings == {"KNN": "Knn", "KNN.fit": "KNN.Fit"}
    assert program.defined_in == {"KNN": "a.py", "KNN.fit": "a.py", "sort.py": "Sort"}


def test_a_class_and_its_method_run_in_another_letter_case():
    files = changed(solution("class"), "class Scaler", "class SCALER", "def fit(", "def Fit(")
    result = score(files, recipe("class"))
    assert not failed(result)
    assert len(result["notices"]) == 2


@pytest.mark.parametrize("is_imported", [False, True])
def test_an_inherited_method_may_be_in_another_letter_case(is_imported):
    (base,) = changed(solution("class"), "class Scaler", "class Base", "fit(", "Fit(").values()
    heirs = "class Middle(Base): pass\nclass Scaler(Middle): pass\n"
    files = {"hw.py": base + heirs}
    if is_imported:
        files = {"hw.py": f"from tools import Base\n{heirs}", "tools.py": base}
    result = score(files, recipe("class"))
    assert not failed(result)
    assert result["notices"][0].startswith("Base.Fit was graded as Scaler.fit.")


def test_a_class_may_inherit_all_that_it_needs():
    code = "class Base:\n    def fit(self): return 1\nclass KNN(Base):\n    pass\n"
    assert not selected({"a.py": code}, ("KNN.fit", Kind.METHOD)).missing
    code = "from abc import ABC\nclass KNN(ABC):\n    pass\n"
    assert "empty stub" in selected({"a.py": code}, ("KNN.fit", Kind.METHOD)).missing["KNN"]


def test_a_method_that_only_sets_up_may_be_in_another_letter_case():
    stub = "class KNN:\n    def fit(self): ...\n    def predict(self): ...\n"
    asked = Function(name="KNN.predict", parameters=[], kind=Kind.METHOD, stub=stub)
    code = stub.replace("fit", "Fit").replace("...", "return 1").encode()
    assert select_files({"a.py": code}, "hw", [asked]).spellings == {"KNN.fit": "KNN.Fit"}


def test_the_courses_own_text_is_never_an_answer():
    starter = {"hw.py": b"def mean(x): pass", "notes.md": f"```python\n{MEAN}```".encode()}
    assert not selected({"hw.py": ""}, ("mean", Kind.FUNCTION), starter=starter).defined_in
    starter["hw.py"] += b"\ndef Mean(x): return 1"
    program = selected({"a.py": ""}, ("mean", Kind.FUNCTION), starter=starter)
    assert "still as it was handed out" in program.missing["mean"]


def function(name, value):
    return f"function y = {name}(x)\n  y = {value};\nend\n"


M_MEAN = function("mean", "sum(x) / numel(x)")
M_VARIANCE = function("variance", "mean((x - mean(x)) .^ 2)")


@needs_octave
def test_octave_names_and_forms():
    result = score(
        {
            "Mean.M": function("MEAN", "mean(x) * one(x)"),  # Octave's own mean
            "One.m": function("One", "1"),
            "variance.m": "function y = variance(x)\nend\n",
            "variance.m.txt": function("variance", "Mean((x - Mean(x)) .^ 2)"),
            "summary": function("anything", "[Mean(x), Variance(x)]"),
            "a.ipynb": notebook(
                function("top", "max(x)"), function("largest", "top(x)"), language="octave"
            ),
        }
    )
    assert result["score"] == 10
    assert len(result["notices"]) == 5


@needs_octave
def test_octave_follow_through_and_search_in_another_letter_case():
    files = {"Mean.m": M_MEAN.replace("/ numel", "* numel"), "variance.m": M_VARIANCE}
    files = {path: code.replace("mean", "Mean") for path, code in files.items()}
    result = score(files, only={"1", "2"}, brief=False)
    assert failed(result) == {"1"}
    assert result["1"]["suspect"] == {"file": "Mean.m", "line": 2}


@needs_octave
def test_octave_that_a_python_notebook_writes_to_files():
    cells = [
        "!apt install octave\ndef show(): return 1",
        f"%%writefile mean.m\n{M_MEAN.replace('/ numel', '* numel')}",
        "%%writefile run.m\ndisp(mean([1 2]))",
        f"%%file variance.m\n{M_VARIANCE}",
    ]
    files = {"a.ipynb": notebook(*cells)}
    result = score(files, only={"1", "2"}, brief=False)
    assert failed(result) == {"1"}
    assert parts(result["1"], "line")[0].startswith("a.ipynb, cell 2, line 3 ")
    assert "octave" in languages_in({"a.ipynb": files["a.ipynb"].encode()})
    in_both = selected({"a.ipynb": notebook(*cells, MEAN)}, ("mean", Kind.FUNCTION))
    assert in_both.sources["a.ipynb"].language == "python"


def test_a_live_script():
    page = (
        '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:p>'
        '<w:r><w:t>function of x</w:t></w:r></w:p><w:p><w:pPr><w:pStyle w:val="code"/></w:pPr>'
        f"<w:r><w:t><![CDATA[{M_MEAN}]]></w:t></w:r></w:p></w:document>"
    )
    files = {"a.mlx": zipped({"matlab/document.xml": page}), "b.mlx": b"PK"}
    program = select_files(files, "hw", [Function(name="mean", parameters=[])])
    assert program.sources["a.mlx"].text == f"1;\n{M_MEAN}"
    assert "b.mlx cannot be read: it is damaged" in program.notes[0]


@needs_octave
def test_what_only_matlab_has_gets_a_hint():
    result = score(
        {
            "mean.m": function("mean", "nanmean(x)"),
            "variance.m": function("variance", "arrayfun(@gamfit, x)"),  # from Octave's own list
            "summary.m": function("summary", "alpha * x"),  # on that list, but here a variable
            "largest.m": function("largest", "sum(x, 'nonsense', 'all')"),
        }
    )
    said = {id: " ".join(result[id]["feedback"].split()) for id in "1234"}
    assert "nanmean is a function of MATLAB" in said["1"]
    assert "Use x(~isnan(x))" in said["1"]
    assert "gamfit is a function of MATLAB" in said["2"]
    assert "MATLAB" not in said["3"]
    assert "MATLAB's option 'all'" in said["4"]
    result = score({"mean.m": function("mean", "plot(x).LineWidth")}, only={"1"})
    assert "MATLAB's dot for the properties" in result["1"]["feedback"]
