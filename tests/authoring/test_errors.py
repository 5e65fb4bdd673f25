"""An author's error names the file and the cause, before any student is graded."""

import multiprocessing
import textwrap
from concurrent.futures import ProcessPoolExecutor

import pytest
from classroom import TRUST, grader

from grader.errors import InputError
from grader.freezing.process import freeze

QUESTIONS = """
[[question]]
id = "1"
functions = ["double"]
points = 1

[[question]]
id = "2"
functions = ["half"]
points = 1
"""
SOUND = {
    "assignment.toml": QUESTIONS,
    "solution.py": "def double(x):\n    return 2 * x\ndef half(x):\n    return x / 2\n",
    "test_it.py": """\
import time
import pytest
from hypothesis import assume, given, settings, strategies as st
from grader import check, expect

@check("1")
@settings(max_examples=20)
@given(x=st.integers(0, 50))
def test_double(student, reference, x):
    expect(student.double(x), reference.double(x))

@check("2")
def test_half(student):
    expect(student.half(4), 2)
""",
    "mistakes.py": "from grader import mistake\n",
}


def above(text):
    return {"assignment.toml": text + QUESTIONS}


def instead(old, new):
    return {"assignment.toml": QUESTIONS.replace(old, new, 1)}


def added(name, text):
    return {name: SOUND[name] + textwrap.dedent(text).lstrip("\n")}


def double(body):
    return added("solution.py", f"def double(x):\n    {body}\n")


def extra(body, arguments="student", marks="", name="test_extra", question="1"):
    return added("test_it.py", f'@check("{question}")\n{marks}\ndef {name}({arguments}):\n  {body}')


def wrong(body, arguments="x", function="double", name="slip", hint='"A hint."'):
    text = f'@mistake("{function}")\ndef {name}({arguments}):\n    {hint}\n    {body}\n'
    return added("mistakes.py", text)


def drawn(strategy, body="student.double(x)"):
    return extra(body, "student, x", f"@given(x={strategy})")


BRIEF = {"assignment.toml": QUESTIONS + "[limits]\nfunction_seconds = 0.5\n"}
WITH_DATA = above('data = "x.txt"') | added(
    "test_it.py",
    """
    @pytest.fixture
    def x(data_file): return int(data_file.read_text())
    @check("1")
    def test_extra(student, x): student.double(x)
    """,
)
WITH_BOX = added(
    "solution.py",
    """
    import random
    class Box:
        size = 1
        def draw(self, most): return most * random.random()
    def double(x): return Box() if x is None else 2 * x
    """,
)

ERRORS = {
    "misspelt key": (instead("points", "pionts"), "assignment.toml", "number 1", "mean `points`"),
    "key too low": (added("assignment.toml", 'data = "x"'), "assignment.toml", "top of the file"),
    "key too high": (above("call_seconds = 1"), "assignment.toml", "under [limits]"),
    "bare id": (instead('"1"', "1.1"), "assignment.toml", "`id`", "in quotes"),
    "bare function": (instead('["double"]', '"double"'), "assignment.toml", "in brackets"),
    "one bracket": ({"assignment.toml": '[question]\nid = "1"'}, "assignment.toml", "double"),
    "not TOML": (instead("points = 1", "points: 1"), "assignment.toml", "line 5"),
    "id twice": (instead('"2"', '"1"'), "assignment.toml", "question 1 is listed twice"),
    "undefined": (instead("double", "duble"), "solution.py", "does not define duble"),
    "syntax": (added("solution.py", "def f(:"), "solution.py, line 5", "SyntaxError"),
    "exits": (added("solution.py", "raise SystemExit"), "solution.py, line 5", "SystemExit"),
    "imports": (added("solution.py", "import mistakes"), "solution.py, line 5", "stands alone"),
    "raises": (double("return 1 / (x < 7)"), "solution.py, line 6", "ZeroDivisionError", "x=7"),
    "hangs": (double("while True: x += 1") | BRIEF, "solution.py, line 6", "after 0.5 s"),
    "random": (double("import os; return list(os.urandom(9))"), "solution.py", "another answer"),
    "no return": (double("print(x)"), "double returns nothing", "in_place=True"),
    "generator": (double("yield x"), "test_it.py, line 10", "attributes or items"),
    "fails": (extra("expect(student.double(1), 3)"), "test_it.py, line 18", "on the reference"),
    "unknown question": (extra("pass", question="9"), "test_it.py", "question 9", "has 1, 2"),
    "no question": (added("test_it.py", "def test_x(student): ..."), "test_it.py", "no question"),
    "bare check": (
        added("test_it.py", "@check\ndef test_x(): ..."),
        "test_it.py, line 15",
        '"1.2"',
    ),
    "not a test": (extra("pass", name="extra"), "test_it.py", "named test_extra"),
    "name twice": (extra("student.half(1)", name="test_half", question="2"), "line 17", "line 13"),
    "no student": (extra("pass", "reference"), "test_it.py", "take the argument `student`"),
    "no call": (extra("pass"), "test_it.py", "test_extra calls none"),
    "no fixture": (extra("pass", "student, x"), "test_it.py", "`x`"),
    "other's function": (extra("student.half(1)"), "test_it.py", "from `reference`"),
    "misspelt function": (extra("student.duble(1)"), "test_it.py, line 18", "which has double"),
    "check's syntax": (extra("if"), "test_it.py, line 18", "SyntaxError"),
    "check's import": (added("test_it.py", "import nosuch"), "test_it.py, line 15", "nosuch"),
    "conftest": ({"conftest.py": "1 / 0"}, "conftest.py", "ZeroDivisionError"),
    "nothing drawn": (drawn("st.nothing()"), "test_it.py", "test_extra gets no case"),
    "all rejected": (drawn("st.booleans()", "assume(False)"), "test_it.py", "gets no case"),
    "no parameters": (
        extra("student.double(x)", "student, x", '@pytest.mark.parametrize("x", [])'),
        *("test_it.py", "gets no case"),
    ),
    "bad strategy": (drawn("st.integers(5, 1)"), "test_it.py", "test_extra", "max_value"),
    "misspelt draw": (extra("pass", "student, x", "@given(y=st.none())"), "test_it.py", "'y'"),
    "not plain": (drawn("st.just(len)"), "test_it.py", "test_extra", "is not plain data"),
    "random check": (extra("student.double(time.time_ns())"), "test_it.py", "other calls"),
    "check hangs": (
        extra("time.sleep(99)", "student, x", "@pytest.mark.timeout(0.3)\n@given(x=st.none())"),
        *("test_it.py, line 19", "test_extra does not end"),
    ),
    "unchecked": (
        added("assignment.toml", '[[question]]\nid = "3"\nfunctions = ["f"]')
        | added("solution.py", "def f(): return 1"),
        *("test_*.py", "no check with any weight calls f"),
    ),
    "mistake at import": (added("mistakes.py", "1 / 0"), "mistakes.py, line 2", "ZeroDivision"),
    "mistake of nothing": (wrong("return 0", function="duble"), "mistakes.py", "duble"),
    "mistake's hint": (wrong("return 0", hint=""), "mistakes.py, line 2", "needs a docstring"),
    "mistake's arguments": (wrong("return 0", "x, y"), "mistakes.py", "of double(x)"),
    "mistake hangs": (wrong("while True: x += 1") | BRIEF, "mistakes.py, line 5", "slip"),
    "mistake twice": (
        {"mistakes.py": wrong("return 0")["mistakes.py"] * 2},
        *("mistakes.py, line 8", "already defined"),
    ),
    "fixture elsewhere": (
        extra("student.double(y)", "student, y")
        | {"conftest.py": "import pytest\n@pytest.fixture\ndef y(student): return student.half(1)"},
        *("test_it.py", "`y`, which needs `student`", "in the same file"),
    ),
    "public parameter": (
        added(
            "test_it.py",
            '@check("1", public=True)\n@pytest.mark.parametrize("f", [abs])\n'
            "def test_extra(student, f): student.double(f(1))",
        ),
        *("test_it.py", "is public, so `parametrize` may give it only plain data"),
    ),
    "path as text": (extra("student.double(__file__)"), "test_it.py", "cannot open", "a full Path"),
    "derived class": (
        extra("class Own(student.double): pass"),
        *("test_it.py", "cannot derive a class"),
    ),
    "type of an object": (
        double("return 2 * x if x != 99 else len")
        | extra("assert type(student.double(99)) is not int"),
        *("test_it.py", "Use `isinstance`"),
    ),
    "seed": (
        double("return 2 * x if x != 99 else __import__('random').random()")
        | extra("__import__('random').seed(1); student.double(99)"),
        *("solution.py", "A seed that a check sets does not reach the code"),
    ),
    "attribute that is set": (
        double("return 2 * x if type(x) is int else setattr(x, 'size', 1)")
        | extra("student.double(type('Own', (), {})())"),
        *("test_it.py", "changes `size`", "in_place=True"),
    ),
    "capsys": (extra("student.double(1)", "student, capsys"), "test_it.py", "ask for a program"),
    "warnings": (
        extra("student.double(1)", marks='@pytest.mark.filterwarnings("error")'),
        *("test_it.py", "counts on warnings"),
    ),
    "unchanged argument": (
        extra(
            "x = [1]\n  before = x[:]\n  assert student.double(x) == [1, 1]\n  assert x == before"
        ),
        *("test_it.py, line 20", "assertion about x can never fail", "in_place=True"),
    ),
    "changed argument": (
        double("x *= 2; return x") | extra("x = [1]; student.double(x); assert x == [1, 1]"),
        *("test_it.py", "only with in_place=True"),
    ),
    "random object": (
        WITH_BOX | extra("assert student.double(None).draw(1) < 2"),
        *("solution.py", "random=True"),
    ),
    "object to the reference": (
        WITH_BOX | extra("reference.half(student.double(None))", "student, reference"),
        *("test_it.py, line 18", "cannot be given to the reference"),
    ),
    "callback into the student": (
        double("return x() if callable(x) else 2 * x")
        | extra("student.double(lambda: student.double(1))"),
        *("test_it.py, line 18", "Pass `student.f` itself"),
    ),
    "misspelt ban": (instead("points", 'forbid = ["sortd"]\npoints'), "assignment.toml", "sortd"),
    "ban on a variable": (
        instead('functions = ["double"]', 'variables = ["x"]\nforbid = ["sorted"]'),
        *("assignment.toml", "Ask for a function"),
    ),
    "not a function": (added("solution.py", "double = 2"), "solution.py", "under `variables`"),
    "no such method": (WITH_BOX | instead("double", "Box.open"), "solution.py", "Box.open"),
    "no such program": (instead('functions = ["double"]', 'programs = ["a.py"]'), "solution/a.py"),
    "two solutions": ({"solution/a.py": ""}, "both solution.py and solution/"),
    "finished starter": ({"starter/hw.py": SOUND["solution.py"]}, "starter", "nothing to write"),
    "unknown language": (above('languages = ["matlab"]'), "assignment.toml", "python and octave"),
    "not for Octave": (
        above('languages = ["octave"]') | WITH_BOX | extra("student.double(None).size"),
        *("assignment.toml", "test_extra uses objects"),
    ),
    "no data": (WITH_DATA, "neither x.txt nor a data.py"),
    "data.py idle": (WITH_DATA | {"data.py": "def write(path): ..."}, "data.py", "did not"),
    "data.py empty": (WITH_DATA | {"data.py": ""}, "data.py", "'write'"),
}


def write(folder, changes):
    for name, text in (SOUND | changes).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def frozen(folder):
    """In a new process, as the command does it, but with the imports paid for once."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["grader.freezing.process"])
    with ProcessPoolExecutor(1, context) as pool:
        return pool.submit(freeze, folder, None, "seed", None).result()


def test_the_assignment_is_sound_until_it_is_changed(tmp_path):
    checks = frozen(write(tmp_path, {"alternatives/a/test_own.py": "1 / 0"})).checks
    assert [check.name for check in checks] == ["test_double", "test_half"]


@pytest.mark.parametrize("kind", ERRORS)
def test_the_file_and_the_cause_are_named(kind, tmp_path):
    changes, *words = ERRORS[kind]
    with pytest.raises(InputError) as raised:
        frozen(write(tmp_path, changes))
    message = str(raised.value)
    assert str(tmp_path) in message
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize(
    ("content", "words"), [(None, "does not exist"), ("seven", "invalid literal")]
)
def test_a_bad_data_file_stops_the_command_before_grading(content, words, tmp_path):
    folder, data = write(tmp_path / "hw", WITH_DATA), tmp_path / "given.txt"
    if content:
        data.write_text(content)
    arguments = [folder, folder / "solution.py", "--one", "--out", tmp_path / "out", *TRUST]
    done = grader("grade", *arguments, "--data", data)
    assert done.returncode == 2
    assert str(data) in done.stderr and words in done.stderr
    assert not (tmp_path / "out" / "results.json").exists()
