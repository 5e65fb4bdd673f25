"""An edit draws only what it can change, and gives the very cases that drawing them all would."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

import grader
from grader.assignment import suite
from grader.freezing import store
from grader.freezing.process import freeze

FILES = {
    "assignment.toml": """
packages = ["numpy"]
[[question]]
id = "1"
functions = ["double"]
points = 4
[[question]]
id = "2"
functions = ["half"]
points = 1
""",
    "solution.py": "def double(x): return 2 * x\ndef half(x): return x / 2\n",
    "helpers.py": """
from pathlib import Path
from hypothesis import strategies
NUMBERS = strategies.integers(0, 6)
def ran(what):
    (Path(__file__).parents[1] / "ran" / what).touch()
""",
    "test_a.py": """
import pytest
from helpers import NUMBERS, ran
from hypothesis import given
from grader import check, expect
TWO = 2

@check("1", weight=1)
@given(NUMBERS)
def test_drawn(student, x):
    ran("drawn")
    expect(student.double(x), TWO * x)

@check("1")
@pytest.mark.parametrize("x", [3, 70])
def test_listed(student, x):
    ran("listed")
    expect(student.double(x), x + x)

@check("1", random=True)
def test_script(student):
    ran("script")
    expect(student.double(5), 10)
""",
    "test_b.py": """
from helpers import ran
from grader import check, expect

@check("2")
def test_half(student):
    ran("half")
    expect(student.half(8), 4)

@check("2")
def test_again(student):
    ran("again")
    test_half(student)
""",
    "mistakes.py": '''
from helpers import ran
from grader import mistake

@mistake("double")
def squared(x):
    """A square."""
    ran("squared")
    return x * x

@mistake("half")
def third(x):
    """A third."""
    ran("third")
    return x / 3

@third.variant
def _(x):
    return x // 3
''',
    "alternatives/other.py": "",
}
OF_DOUBLE = {"drawn", "listed", "script", "squared"}
OF_HALF = {"half", "again", "third"}
NEW = '\n@check("2")\ndef test_new(student):\n    ran("new")\n    expect(student.half(2), 1)\n'
# What is run again. A check is also run to see whether a mistake fails it.
EDITS = {
    "a check": ("test_a.py", "[3, 70]", "[71, 4, 1]", {"listed", "squared"}),
    "a weight": ("test_a.py", "weight=1", "weight=2", {"drawn", "squared"}),
    "a new check": ("test_b.py", "expect\n", f"expect\n{NEW}", {"new", "third"}),
    "a check goes": ("test_a.py", '@check("1", r', '@pytest.mark.skip\n@check("1", r', set()),
    "a check that another calls": ("test_b.py", "(8), 4", "(6), 3", OF_HALF),
    "a constant in a file": ("test_a.py", "TWO = 2", "TWO = 2.0", OF_DOUBLE),
    "a comment": ("test_a.py", "TWO = 2", "\nTWO = 2  # two", set()),
    "a mistake": ("mistakes.py", "x * x", "x**3", OF_DOUBLE),
    "a variant": ("mistakes.py", "x // 3", "x // 5", OF_HALF),
    "points": ("assignment.toml", "points = 4", "points = 5", set()),
    "an alternative": ("alternatives/other.py", "", "A = 1", set()),
    "a helper": ("helpers.py", "(0, 6)", "(0, 7)", OF_DOUBLE | OF_HALF),
    "the solution": ("solution.py", "2 * x", "x * 2.0", OF_DOUBLE | OF_HALF),
}


def write(tmp_path, files):
    for name, text in files.items():
        (tmp_path / "hw" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "hw" / name).write_text(text)
    return tmp_path / "hw"


def running(tmp_path, draw):
    """What it returns, and the checks and mistakes that it has run."""
    shutil.rmtree(signs := tmp_path / "ran", ignore_errors=True)
    signs.mkdir()
    return draw(), {path.name for path in signs.iterdir()}


def drawn(tmp_path, files, before=None):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["grader.freezing.process"])
    with ProcessPoolExecutor(1, context) as pool:
        arguments = write(tmp_path, files), None, "seed", None, before
        return running(tmp_path, lambda: pool.submit(freeze, *arguments).result())


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return drawn(tmp_path_factory.mktemp("first"), FILES)[0]


@pytest.mark.parametrize("edit", EDITS)
def test_only_what_an_edit_can_change_is_run(edit, first, tmp_path):
    name, old, new, expected = EDITS[edit]
    files = FILES | {name: FILES[name].replace(old, new, 1)}
    after, ran = drawn(tmp_path, files, first)
    assert ran == expected
    assert suite.encode(after) == suite.encode(drawn(tmp_path, files)[0])


def test_a_check_depends_on_a_file_of_checks_that_it_imports(tmp_path):
    files = FILES | {"test_b.py": "from test_a import TWO\n" + FILES["test_b.py"]}
    before, _ = drawn(tmp_path, files)
    files["test_a.py"] = files["test_a.py"].replace("[3, 70]", "[3]")
    assert drawn(tmp_path, files, before)[1] == {"listed", "squared"} | OF_HALF


@pytest.mark.parametrize(
    ("line", "is_an_import"),
    [
        ("# Apart from test_a, nothing would import this", False),
        ("'from test_a import TWO'", False),
        ("def later(): return __import__('test_a')", True),
        (
            "def later():\n    from importlib import import_module\n    import_module('test_a')",
            True,
        ),
    ],
)
def test_only_a_real_import_ties_files_together(tmp_path, line, is_an_import):
    files = FILES | {"helpers.py": f"{FILES['helpers.py']}\n{line}\n"}
    before, _ = drawn(tmp_path, files)
    files["test_a.py"] = files["test_a.py"].replace("[3, 70]", "[3]")
    assert (drawn(tmp_path, files, before)[1] > OF_HALF) == is_an_import


def listed(name, values):
    return (
        f'@check("1")\n@pytest.mark.parametrize("x", {values})\n'
        f"def test_{name}(student, x): expect(student.double(x), x + x)\n"
    )


HEAD = "import pathlib, random, pytest\nfrom grader import check, expect\n"
READ = "[*map(int, (pathlib.Path(__file__).parent / 'test_data/x.txt').read_text().split())]"
FIXTURE = "import pytest\n@pytest.fixture(params=[{}])\ndef x(request): return request.param"
BY_FIXTURE = '@check("1")\ndef test_c(student, x): expect(student.double(x), x + x)'
RANDOM = "[random.random() for _ in range({})]"
SHARING = listed("c", RANDOM) + listed("d", RANDOM.format(2))
CALLING = '''
@third.variant
def nth(x): return x / {}
@mistake("half")
def negated(x):
    """Negated."""
    return -nth(x)
'''
# Each has files before an edit, and after it.
INDIRECT = {
    "data in a folder named like checks": (
        {"test_c.py": HEAD + listed("c", READ), "test_data/x.txt": "1 2"},
        {"test_data/x.txt": "1 2 9"},
    ),
    "a plugin": (
        {
            "test_c.py": f"{HEAD}pytest_plugins = ['test_x']\n{BY_FIXTURE}",
            "test_x.py": FIXTURE.format(1),
        },
        {"test_x.py": FIXTURE.format("1, 9")},
    ),
    "shared random numbers": (
        {"test_c.py": HEAD + SHARING.format(2)},
        {"test_c.py": HEAD + SHARING.format(3)},
    ),
    "a moved statement": (
        {"test_c.py": f"{HEAD}X = [1]\n{listed('c', 'X')}X = [1, 9]\n"},
        {"test_c.py": f"{HEAD}X = [1]\nX = [1, 9]\n{listed('c', 'X')}"},
    ),
    "a variant that another mistake calls": (
        {"mistakes.py": FILES["mistakes.py"] + CALLING.format(5)},
        {"mistakes.py": FILES["mistakes.py"] + CALLING.format(7)},
    ),
    "a variant from another file": (
        {"mistakes.py": None, "mistakes/a.py": FILES["mistakes.py"].replace("ran(", "str(")},
        {"mistakes/b.py": "from mistakes import a\n@a.third.variant\ndef _(x): return x / 7"},
    ),
}


@pytest.mark.parametrize("edit", INDIRECT)
def test_an_indirect_edit_leaves_nothing_stale(edit, tmp_path):
    at_first, edited = INDIRECT[edit]
    files = {name: text for name, text in (FILES | at_first).items() if text is not None}
    before, _ = drawn(tmp_path, files)
    after, afresh = (drawn(tmp_path, files | edited, earlier)[0] for earlier in (before, None))
    assert suite.encode(before) != suite.encode(after) == suite.encode(afresh)


@pytest.mark.slow
def test_the_store_builds_on_the_last_drawing_unless_the_engine_draws_otherwise(tmp_path):
    engine = shutil.copytree(Path(grader.__file__).parent, tmp_path / "engine" / "grader")
    environment = os.environ | {"PYTHONPATH": str(engine.parent), "MLGRADER_CACHE": "store"}
    code = "from grader.freezing import store; store.graded(store.Path('hw').resolve())"

    def after_adding(path, text):
        with path.open("a") as file:
            file.write(text)
        command = [sys.executable, "-c", code]
        return running(
            tmp_path, lambda: subprocess.check_call(command, cwd=tmp_path, env=environment)
        )[1]

    checks = write(tmp_path, FILES) / "test_b.py"
    assert after_adding(checks, "") == OF_DOUBLE | OF_HALF
    assert after_adding(checks, NEW) == {"new", "third"}
    assert after_adding(engine / "reports/html/templates/style.css", "p {}") == set()
    assert after_adding(engine / "values/compare.py", "A = 1") == {"new"} | OF_DOUBLE | OF_HALF


@pytest.mark.parametrize(
    ("modules", "left_out"),
    [
        ("grader.freezing.process, grader.pytest_plugin", store.NOT_FOR_CASES),
        ("grader.batch.grading_process, grader.sandbox.server", store.NOT_FOR_SCORES),
    ],
)
def test_the_parts_of_the_engine_that_are_said_not_to_matter_are_not_imported(modules, left_out):
    code = f"import sys, grader.languages.python.worker, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    parts = {name.split(".")[1] for name in loaded if name.startswith("grader.")}
    assert "values" in parts and not parts & {name.removesuffix(".py") for name in left_out}
