"""`grader verify` on an assignment with one flaw of each kind."""

import os

import pytest
from classroom import TRUST, grader, write

from grader.freezing import store

FILES = {
    "assignment.toml": """
packages = []
question = [
    {id = "1", functions = ["gap"], points = 1},
    {id = "2", functions = ["gaps"], points = 1},
    {id = "3", functions = ["size"], points = 1},
    {id = "4", functions = ["countdown"], points = 1},
    {id = "5", functions = ["negated"], points = 1},
    {id = "6", functions = ["twice_size"], points = 1},
]
[limits]
call_seconds = 0.5
""",
    "solution.py": """
def gap(a, b):
    return a - b if a > b else b - a
def gaps(xs):
    return [gap(x, 5.0) for x in xs]
def size(x):
    return abs(x)
def countdown(n):
    while n:
        n -= 1
    return n
def negated(x):
    return -x
TWO = size(2)
def twice_size(x):
    return TWO * x
""",
    "test_it.py": """
import pytest
from grader import check, expect

@check("1")
@pytest.mark.parametrize("a", [1.0, 5.0, 7.0, 8.0])
def test_gap(student, reference, a):
    expect(student.gap(a, 5.0), reference.gap(a, 5.0))

@check("2")
@pytest.mark.parametrize("xs", [[1.0, 7.0], [9.0]])
def test_gaps(student, reference, xs):
    expect(student.gaps(xs), reference.gaps(xs))

@check("3")
@pytest.mark.parametrize("x", [2, 3])
def test_size(student, x):
    expect(student.size(x), x)

@check("3", hidden=True)
def test_large_size(student):
    expect([student.size(100), student.size(200)], [100, 200])

@check("4")
def test_countdown(student):
    expect(student.countdown(3), 0)

@check("5")
@pytest.mark.parametrize("x", [1, 2])
def test_negated(student, x):
    assert {-1: 1, -2: 2}[student.negated(x)] == x

@check("6")
@pytest.mark.parametrize("x", [2, 3])
def test_twice_size(student, x):
    expect(student.twice_size(x), 2 * x)
""",
    "mistakes.py": """
from grader import mistake

@mistake("gap")
def signed(a, b):
    "Caught and named."
    return a - b

@mistake("gap")
def typo(a, b):
    "Always raises."
    return nosuch

@mistake("size")
def unchanged(x):
    "No case shows it."
    return x

@mistake("size")
def capped(x):
    "Only a hidden case shows it."
    return min(x, 10)

@mistake("size")
def doubled(x):
    "One."
    return 2 * x

@mistake("size")
def added_to_itself(x):
    "The other."
    return x + x
""",
    "equivalents.toml": """
[[equivalent]]
function = "gap"
line = "return a - b if a > b else b - a"
mutant = "return a - b if a >= b else b - a"
reason = "Both are 0 where they are equal."

[[equivalent]]
function = "gap"
line = "return a - b if a > b else b - a"
mutant = "return a + b if a > b else b - a"
reason = "Not so."

[[equivalent]]
function = "gone"
line = "return 1"
mutant = "return 2"
reason = "No longer there."
""",
    "alternatives/octave/gap.m": "function d = gap(a, b)\n  d = abs(a - b);\nend\n",
    "alternatives/notes.txt": "No code.",
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    slip = {"alternatives/slip.py": FILES["solution.py"].replace("abs(x)", "x + 1")}
    folder = write(tmp_path_factory.mktemp("flawed"), FILES | slip)
    no_octave = os.environ | {"PATH": str(folder)}
    done = grader("verify", folder, *TRUST, env=no_octave)
    assert (done.returncode, done.stderr) == (1, "")
    return " ".join(done.stdout.split())


# One test, so that a parallel run of the tests verifies once.
def test_every_flaw_is_reported_and_nothing_else(report):
    expected = [
        "alternatives/slip.py fails question 3 and 6.",
        "alternatives/notes.txt cannot be graded.",
        "FAIL Right solutions 1 of 3 get full marks alternatives/octave is skipped.",
        "octave-cli is not on this machine's PATH",
        "ok Untouched stubs 2 of 2 get zero",
        "countdown, if it always returns 0, passes test_it::test_countdown.",
        "The mistake typo is not named.",
        "NameError",
        "The mistake unchanged passes every check of size.",
        "The mistake doubled is also named as added-to-itself.",
        "The mistake capped fails only what is hidden (test_it::test_large_size), so nobody",
        "FAIL Known mistakes 1 of 6 are caught and named",
        "A submission in which size raises also loses question 6.",
        "FAIL Broken functions 1 of 2 cost only their own question",
        "A mutant of size (solution.py, line 7) passes every check. - return abs(x) + return x",
        '[[equivalent]] function = "size" line = "return abs(x)" mutant = "return x" reason = ""',
        "A mutant of negated (solution.py, line 13) breaks the check test_it::test_negated",
        "is listed in equivalents.toml, but fails test_it::test_gap.",
        "is stale: gone no longer has this mutant.",
        "1 marked as equivalent",
        "3 out of time",
        "returns its first argument cannot be graded. 5: The grader failed",
        "has 16 problems.",
    ]
    assert [text for text in expected if text not in report] == [], report


@pytest.mark.slow
def test_mutants_do_not_count_as_caught_where_the_reference_fails_too(tmp_path):
    solution = FILES["solution.py"].replace("return -x", "import pytest; return -x")
    files = {name: FILES[name] for name in ("assignment.toml", "test_it.py")}
    folder = write(tmp_path, files | {"solution.py": solution})
    done = grader("verify", folder, "--jobs", 1, *TRUST)
    assert done.returncode == 1
    assert "solution.py fails question 5" in done.stdout
    assert "The mutants are not tried until the solution passes" in done.stdout


@pytest.mark.slow
def test_a_check_that_junk_passes_is_named(tmp_path):
    files = {
        "assignment.toml": 'question = [{id = "1", functions = ["clipped"], points = 4}]',
        "solution.py": "def clipped(x):\n    return max(x, 0)",
        "test_it.py": """
from grader import check, expect

@check("1")
def test_positive(student):
    expect([student.clipped(2), student.clipped(3)], [2, 3])

@check("1")
def test_both_signs(student):
    expect([student.clipped(-2), student.clipped(3)], [0, 3])
""",
    }
    shown = " ".join(grader("verify", write(tmp_path, files), *TRUST).stdout.split())
    assert "each function returns its first argument earns 2 points. Strengthen" in shown
    assert "weight: test_it::test_positive ok" in shown and "has 1 problem." in shown


def test_marking_a_mutant_leaves_the_cases_as_they_are(tmp_path):
    files = store.assignment_files(write(tmp_path, FILES))
    assert set(FILES) - set(files) == {"equivalents.toml"}
