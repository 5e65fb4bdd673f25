"""Fixtures and `parametrize` work in a check as they do in any pytest test."""

import subprocess
import sys
import tarfile

import pytest
from classroom import TRUST, failed, grader, parts, score, write
from recipes import asking, assignment, changed

SOLUTION = """
class Tally:
    def __init__(self, start):
        self.total = start
    def add(self, x):
        self.total += x
        return self.total

def slope(f, x):
    return (f(x + 1) - f(x - 1)) / 2

def drain(queue):
    return queue.pop() + queue.pop()

def jitter(x, rng):
    return x + rng.normal()

def double(x):
    return 2 * x
"""
CHECKS = """
from hypothesis import given, settings, strategies as st

@pytest.fixture(scope="module", params=[0, 10])
def start(request):
    return request.param

@pytest.fixture(scope="module")
def tally(student, start):
    return student.Tally(start)

@pytest.fixture(params=[1, 2])
def primed(request, tally):
    tally.add(request.param)
    yield tally, request.param
    OPEN.clear()

OPEN = []

@check("Tally", public=True)
@settings(max_examples=5)
@given(x=st.integers(1, 10**6))
def test_tally(primed, start, x):
    assert not OPEN
    OPEN.append(x)
    tally, first = primed
    expect(tally.add(x), start + first + x)

@check("slope")
@pytest.mark.parametrize("x", [1.0, 3.0])
@pytest.mark.parametrize("f, df", [(lambda v: v * v, lambda v: 2 * v), pytest.param(abs, np.sign)])
def test_slope(student, f, df, x):
    expect(student.slope(f, x), df(x))

class Queue:
    def __init__(self, *items):
        self._items = list(items)
    def pop(self):
        return self._items.pop()

@check("drain")
@pytest.mark.parametrize(("queue", "total"), argvalues=[(Queue(1, 2), 3), (Queue(4, 5), 9)])
def test_drain(student, queue, total):
    expect(student.drain(queue), total)

@pytest.fixture
def rng():
    return np.random.default_rng(7)

@check("jitter")
@pytest.mark.parametrize("x", [1.0, 2.0])
def test_jitter(student, rng, x, scale=1):
    expect(student.jitter(x, rng), x + scale * np.random.default_rng(7).normal())

@pytest.fixture
def drawn(rng):
    return rng.normal()

@check("jitter")
def test_a_fixture_that_has_drawn_first(student, drawn, rng):
    assert drawn != rng.normal() and student.jitter(0.0, rng) != drawn

DRAWN = np.random.default_rng().integers(1, 10**9, 2)

@check("double")
def test_double(student):
    expect(student.double(DRAWN), 2 * DRAWN)
"""
NAMES = "Tally", "slope", "drain", "jitter", "double"
FILES = {"assignment.toml": asking(*NAMES), "solution.py": SOLUTION, "test_it.py": CHECKS}
HOMEWORK = assignment(FILES)
WRONG_TALLY = "self.total = start", "self.total = 0"


def scored(*changes, homework=HOMEWORK):
    return score(changed({"hw.py": SOLUTION}, *changes), homework)


def test_each_student_gets_new_objects():
    assert [failed(scored()) for _ in range(2)] == [set(), set()]


@pytest.mark.parametrize(
    ("changes", "lost", "shown"),
    [
        (WRONG_TALLY, "Tally", "Tally(10)"),
        ((" / 2", " / 2 + (f(3) > 5)"), "slope", "slope(lambda v: v * v, 1.)"),
        (("pop() + queue.pop()", "pop() + 1"), "drain", "drain("),
        (
            ("rng.normal()", "rng.random()"),
            "jitter",
            "rng = np.random.default_rng(7)\njitter(1., rng)",
        ),
    ],
)
def test_a_slip_is_seen_through_each_kind_of_argument(changes, lost, shown):
    result = scored(*changes)
    assert failed(result) == {lost}
    assert shown in parts(result[lost], "call")[0]


def test_a_generator_that_the_check_draws_from_is_shown_as_it_was_handed_over():
    checks = """
@check("jitter")
def test_jitter(student):
    rng = np.random.default_rng(3)
    x = rng.normal()
    expect(student.jitter(x, rng), x + rng.normal())
"""
    homework = assignment(FILES | {"assignment.toml": asking("jitter"), "test_it.py": checks})
    question = scored("x + rng", "x - rng", homework=homework)["jitter"]
    *lines, call = parts(question, "call")[0].splitlines()
    exec("\n".join(["import numpy as np", *lines]), names := {})
    pasted = eval(call, names | {"jitter": lambda x, rng: x - rng.normal()})
    assert pasted == pytest.approx(float(parts(question, "got")[0]), rel=1e-5)


def test_what_the_file_draws_as_it_loads_is_the_same_in_every_run():
    slip = "2 * x", "3 * x"
    one, other = scored(*slip), scored(*slip, homework=assignment(FILES))
    assert parts(one["double"], "call") == parts(other["double"], "call") != []


@pytest.mark.slow
def test_they_work_in_plain_pytest_and_in_the_handout(tmp_path):
    right, wrong = {"hw.py": SOLUTION}, changed({"hw.py": SOLUTION}, *WRONG_TALLY)
    assert (done := grader("handout", HOMEWORK, "--out", tmp_path)).returncode == 0, done.stderr
    with tarfile.open(tmp_path / "hw.tar") as archive:
        archive.extractall(tmp_path, filter="data")
    for code, status in [(right, 0), (wrong, 1)]:
        folder = write(tmp_path / "hw-handout/hw", code)
        assert grader("check", "--fail-under", 100, cwd=folder).returncode == status
        command = [sys.executable, "-m", "pytest", HOMEWORK, "--submission", folder, *TRUST]
        done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
        assert done.returncode == status, done.stdout
