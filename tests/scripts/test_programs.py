"""Programs and scripts run as they would at home, and the calls that a question forbids."""

import json

import pytest
from classroom import failed, score
from recipes import asking, assignment, changed, recipe, solution

WORDS = "import sys\nwords = sorted(set(open(sys.argv[1]).read().split()))\n"
TEXT = "'\\n'.join(words)"


def counted(code, name="count.py", **others):
    return score({name: code, **others}, recipe("program"))


@pytest.mark.parametrize(
    "ending",
    [
        f"out = open(sys.argv[2], 'w'); out.write({TEXT}); print(len(words)); sys.exit(0)",
        f"import atexit; atexit.register(print, len(words)); open(sys.argv[2], 'a').write({TEXT})",
        f"import logging; logging.basicConfig(stream=sys.stdout, format='%(message)s')\n"
        f"logging.error(len(words)); open(sys.argv[2], 'x').write({TEXT})",
        f"open('/dev/stdout', 'w').write(str(len(words))); open(sys.argv[2], 'w').write({TEXT})",
        f"import os; os.write(1, b'%d' % len(words)); open(sys.argv[2], 'w').write({TEXT})",
        f"if __name__ == '__main__':\n  print(len(words)); sys.stdout.close()\n"
        f"  open(sys.argv[2], 'w', newline='\\r\\n').write({TEXT})",
    ],
)
def test_a_right_program_passes_however_it_ends(ending):
    assert counted(WORDS + ending)["score"] == 5


def test_a_program_may_have_helpers_and_another_name_if_it_is_alone():
    code = solution("program")["count.py"]
    assert counted("import helper", **{"helper.py": code})["score"] == 5
    assert counted(code, "handin.py")["score"] == 5


@pytest.mark.parametrize(
    ("ending", "status", "words"),
    [
        ("print(len(words))", "wrong", "should write out.txt. It wrote no file."),
        (
            f"open(sys.argv[2], 'w').write({TEXT}); print('n =', 4)",
            "wrong",
            "cannot go on with what this gives",
        ),
        ("sys.exit('usage: count.py IN')", "raised", "exit status 1. It said: usage"),
        ("print(input())", "raised", "EOFError"),
        ("import os; os.system('true')", "raised", "may not start another process"),
        ("print(len(words)", "missing", "line 3: SyntaxError"),
    ],
)
def test_a_wrong_program_is_told_why(ending, status, words):
    question = counted(WORDS + ending)["1"]
    assert (question["score"], question["status"]) == (0, status)
    assert words in question["feedback"]


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


@pytest.mark.parametrize(
    "files",
    [
        {"a.ipynb": notebook("median = ...", "%time s = open('scores.txt').read().split()",
                             "oops(", "median = sorted(map(int, s))[2]", "above = %time 9 + 20")},
        {"a.py": "def main():\n  global median, above\n  median, above = 5, 29\n"
                 "if __name__ == '__main__':\n  main()"},
        {"work/a.py": solution("variables")["solution.py"], "work/scores.txt": "1 2 3"},
    ],
)  # fmt: skip
def test_variables_are_what_running_the_file_leaves(files):
    assert score(files, recipe("variables"))["score"] == 10


def test_a_variable_that_is_left_blank_or_fails_is_not_attempted():
    result = score({"a.py": "median = 1 / 0\nabove = ..."}, recipe("variables"))
    assert [result[id]["status"] for id in "12"] == ["missing", "missing"]
    assert "ZeroDivisionError" in result["notes"][0]


RIGHT = """def least(items):
    return min(items)
def spread(items):
    return max(items) - least(items)
"""
FORBIDDING = assignment(
    {
        "assignment.toml": asking("least", "spread").replace(
            "points = 2",
            'points = 2\nforbid = ["sorted", "list.sort", "heapq", "numpy.sort", "dict"]',
        ),
        "solution.py": RIGHT,
        "test_it.py": """
each = pytest.mark.parametrize("items", [[3, 1, 2], [7, 12]])
@check("least")
@each
def test_least(student, items):
    assert student.least(items) == min(items)
@check("least")
def test_one(student):
    assert student.least([4]) == 4
@check("spread")
@each
def test_spread(student, items):
    assert student.spread(items) == max(items) - min(items)
""",
    }
)


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("sorted(items)[0] if items[1:] else items[0]", "sorted"),
        ("next(map(sorted, [items]))[0]", "sorted"),
        ("__import__('functools').partial(sorted, items)()[0]", "sorted"),
        ("min(dict.fromkeys(items))", "dict"),
        ("__import__('numpy').array(items).sort() or min(items)", "numpy.sort"),
        ("items.sort() or items[0]", "list.sort"),
        ("list.sort(items) or items[0]", "list.sort"),
        ("__import__('heapq').heapify(items) or items[0]", "heapq"),
        ("getattr(__import__('numpy'), 'sort')(items)[0]", "numpy.sort"),
    ],
)
def test_a_forbidden_call_costs_its_whole_question_and_no_other(code, name):
    result = score(changed({"hw.py": RIGHT}, "min(items)", code), FORBIDDING)
    assert (result["least"]["score"], result["spread"]["score"]) == (0, 2)
    assert f"without {name}, which is used here:\n  hw.py, line 2" in result["least"]["feedback"]


@pytest.mark.parametrize(
    "code",
    [
        "__import__('statistics').median_low([min(items)])",  # which sorts
        "(lambda sorted: sorted(items))(min)",
        "min(items)\nprint(sorted([2, 1]))",
        "type('Own', (list,), {'sort': lambda self: min(self)})(items).sort()",
    ],
)
def test_what_only_looks_forbidden_is_allowed(code):
    assert failed(score(changed({"hw.py": RIGHT}, "min(items)", code), FORBIDDING)) == set()
