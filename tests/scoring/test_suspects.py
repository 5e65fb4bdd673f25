"""The faulty line, found by small edits of the student's own code."""

import json
import time

import pytest
from classroom import HW1, HW2, MOMENTS, RIGHT, loaded, needs_octave, parts, score
from recipes import SLIPS, asking, assignment, changed, recipe, solution

from grader.sandbox.launch import Limits
from grader.scoring.student import Student
from grader.scoring.suspects import trials


def searched(code, question="1", homework=MOMENTS):
    return score(code, homework, [question], brief=False)


def line(result, question="1"):
    suspect = result[question]["suspect"]
    return suspect and result["code"][suspect["file"]].split("\n")[suspect["line"] - 1].strip()


def marked(code):
    (found,) = (text.strip() for text in code.split("\n") if text.endswith("!"))
    return found


LOOP = """
def mean(x):
    s, n = 0, len(x)
    for i in range(n):
        s += x[i]
    return s / n
"""
IN_A_LOOP = {
    "operator": ("s / n", "s * n  #!"),
    "constant": ("0, len(x)", "1, len(x)  #!"),
    "off by one": ("range(n):", "range(1, n):  #!"),
    "another variable": ("x[i]", "x[0]  #!"),
    "= for +=": ("s += x[i]", "s = x[i]  #!"),
    "a misspelt name": ("s / n", "s / m  #!"),
    "return inside the loop": ("    return s / n", "        return s / n  #!"),
    "a name used twice": (
        "for i in range(n):\n        s += x[i]",
        "for n in x:  #!\n        s += n",
    ),
    "break for continue": ("s += x[i]", "if x[i] == 0:\n            break  #!\n        s += x[i]"),
    "a missing divisor": ("return s / n", "return s  #!"),
    "an endless loop": (
        "for i in range(n):\n        s += x[i]",
        "i = 0\n    while i < n:\n        s += x[i]  #!",
    ),
}


@pytest.mark.parametrize("slip", IN_A_LOOP)
def test_the_line_of_a_slip_is_found(slip):
    code = LOOP.replace(*IN_A_LOOP[slip])
    assert line(searched(code)) == marked(code)


VECTORISED = {
    "a missing axis": (
        "3.3",
        """
        def NB_XGivenY(X, y):
            rows = [X[y == c] for c in (1, 2)]
            seen = [r.sum() for r in rows]  #!
            return np.array([(s + 0.001) / (len(r) + 0.901) for s, r in zip(seen, rows)])
        """,
    ),
    "a related function": (
        "2.1",
        """
        def bernoulli_log_likelihood(x, theta):
            p = np.where(x == 1, theta, 1 - theta)
            return np.log(p).max()  #!
        """,
    ),
    "a constant of the file": (
        "3.3",
        """
        A, B = 1.001, 0.95  #!
        BOTH = A + B
        def NB_XGivenY(X, y):
            return [(X[y == c].sum(0) + 0.001) / (sum(y == c) + BOTH - 2) for c in (1, 2)]
        """,
    ),
    "brackets, in a statement of several lines": (
        "1.1",
        """
        def bayes_posterior(prior, hit, miss):
            return (
                prior * hit
                / (prior * hit + 1 - prior * miss)  #!
            )
        """,
    ),
    "parameters in another order": (
        "2.4",
        """
        def binomial_mle(n, k):  #!
            return k.mean() / n
        """,
    ),
}


@pytest.mark.parametrize("slip", VECTORISED)
def test_so_is_that_of_one_in_vectorised_code(slip):
    question, code = VECTORISED[slip]
    assert line(searched(code, question, HW2), question) == marked(code)


def test_the_student_is_shown_the_line_and_only_staff_the_edit():
    result = searched(LOOP.replace("range(n)", "range(n - 1)"))
    question, number = result["1"], RIGHT.count("\n") + 4
    assert question["suspect"] == {"file": "moments.py", "line": number}
    assert (
        parts(question, "heading")[0]
        == "One small change to this line would make every check pass:"
    )
    assert parts(question, "line") == [f"moments.py, line {number}    for i in range(n - 1):"]
    assert question["mend"]["after"] == "for i in range(n):"
    assert "range(n)" not in question["feedback"]


def test_it_changes_no_score_and_no_other_word():
    code = LOOP.replace("s / n", "s / (n - 1)") + "def largest(x): return min(x)"
    with_lines, without = (score(code, brief=brief)["questions"] for brief in (False, True))
    assert [q["id"] for q in with_lines if q["suspect"]] == ["1", "4"]
    for question, plain in zip(with_lines, without, strict=True):
        assert (question["score"], question["checks"]) == (plain["score"], plain["checks"])
        assert [part for part in question["parts"] if part in plain["parts"]] == plain["parts"]


def test_a_right_answer_is_not_searched(monkeypatch):
    monkeypatch.setattr(Student, "edit", lambda *_: pytest.fail("it was edited"))
    assert score("", brief=False)["score"] == 10


def test_a_named_mistake_is_searched_only_where_a_helper_spreads_it():
    alone = searched(LOOP.replace("s / n", "s / (n + 1)"))["1"]
    assert (alone["mistakes"], alone["suspect"]) == (["one-too-many"], None)
    spread = score(HELPER.replace("- 2", "+ 1"), brief=False)["1"]
    assert (spread["mistakes"], spread["mend"]["shared_with"]) == (["one-too-many"], ["2"])


def test_a_slip_in_a_test_for_convergence_is_not_put_down_to_the_break():
    code = """
        def mean(x):
            m = 0.0
            for _ in range(80):
                step = (np.mean(x) - m) / 2
                m += step
                if step < 1e-15:
                    break
            return m
    """
    assert line(searched(code)) not in (None, "break")


def test_a_search_that_breaks_costs_nothing(monkeypatch):
    monkeypatch.setattr(Student, "edit", lambda *_: 1 / 0)
    question = searched(LOOP.replace("s / n", "s * n"))["1"]
    assert (question["status"], question["suspect"]) == ("wrong", None)


def test_nothing_is_tried_once_the_jobs_time_is_up(monkeypatch):
    attempt = trials.Trials.watch

    def late(self, blocks):
        monkeypatch.setattr(time, "monotonic", lambda: deadline + 1)
        return attempt(self, blocks)

    deadline = time.monotonic() + 30
    monkeypatch.setattr(trials.Trials, "watch", late)
    result = score(LOOP.replace("s / n", "s * n"), only=["1"], brief=False, deadline=deadline)
    assert (result["score"], result["1"]["suspect"]) == (0, None)


def test_two_edits_where_the_first_brings_progress():
    code = """
        def summary(x):
            centre = np.sum(x)
            spread = np.std(x)
            return centre, spread
    """
    question = searched(code, "3")["3"]
    assert "to each of these lines" in parts(question, "heading")[0]
    assert {text.split("    ")[1] for text in parts(question, "line")} == {
        "centre = np.sum(x)",
        "spread = np.std(x)",
    }


def test_where_unrelated_lines_would_do_none_is_the_suspect():
    code = """
        def mean(x):
            s = 0 - total(x)
            n = 0 + len(x)
            return s / n
    """
    question = searched(code)["1"]
    assert question["suspect"] is question["mend"] is None
    assert "either of these lines" in parts(question, "heading")[0]


def test_where_no_small_edit_does_nothing_is_said():
    question = searched("def variance(x): return np.ptp(x)", "2")["2"]
    assert (question["suspect"], parts(question, "line")) == (None, [])


def test_a_hidden_check_is_never_searched_and_not_spoken_for():
    only_hidden = searched("def largest(x): return min(max(x), 100)", "4")["4"]
    assert (only_hidden["status"], only_hidden["suspect"]) == ("wrong", None)
    both = searched("def largest(x): return min(min(x), 100)", "4")["4"]
    assert both["mend"]["after"] == "def largest(x): return min(max(x), 100)"
    assert "every visible check" in both["feedback"]


def test_a_slip_is_found_on_top_of_a_wrong_function():
    code = """
        def mean(x): return np.median(x) ** 3 + 7
        def variance(x):
            centred = x + mean(x)  #!
            return mean(centred ** 2)
    """
    assert line(searched(code, "2"), "2") == marked(code)


HELPER = """
def _average(x):
    return np.sum(x) / (len(x) - 2)
def mean(x):
    return _average(x)
def variance(x):
    return _average((x - _average(x)) ** 2)
"""


def test_one_slip_in_a_helper_is_called_one_mistake():
    result = score(HELPER, brief=False)
    assert line(result) == line(result, "2") == "return np.sum(x) / (len(x) - 2)"
    assert (result["1"]["mend"]["shared_with"], result["2"]["mend"]["shared_with"]) == (
        ["2"],
        ["1"],
    )
    assert "would mend 2 too: this is one mistake" in result["1"]["feedback"]
    assert result["score"] == score(HELPER)["score"]


def test_an_edit_that_would_break_a_right_function_does_not_count():
    code = """
        def _pick(x, end):
            return sorted(x)[end - 1]
        def largest(x):
            return _pick(x, 1)  #!
        def mean(x):
            return _pick(x, 1) + np.mean(x - min(x))
    """
    result = score(code, brief=False)
    assert parts(result["4"], "line")[1:] == [] and line(result, "4") == marked(code)


def test_a_helper_in_another_file_or_behind_a_cache_is_searched():
    files = {
        "moments.py": f"{RIGHT}from tools import count\ndef mean(x): return sum(x) / count(len(x))",
        "tools.py": "import functools\n@functools.cache\ndef count(n):\n    return n + 2\n",
    }
    assert searched(files)["1"]["suspect"] == {"file": "tools.py", "line": 4}


LOADED = {
    "a constant that is changed later": """
        POWER = 1
        POWER += 1
        def variance(x):
            d = x + x.mean()  #!
            return (d ** POWER).mean()
    """,
    "a decorator that hides its function": """
        def averaged(f):
            return lambda x: f(x) / len(x)
        @averaged
        def _squares(x):
            return np.sum((x - x.mean()) ** 3)  #!
        def variance(x):
            return _squares(x)
    """,
    "np.vectorize": """
        @np.vectorize
        def _square(v):
            return v**3  #!
        def variance(x):
            return _square(x - x.mean()).mean()
    """,
    "an attribute of a class": """
        class Settings:
            power = 3  #!
        def variance(x):
            return np.mean((x - x.mean()) ** Settings.power)
    """,
}


@pytest.mark.parametrize("habit", LOADED)
def test_an_edit_counts_only_if_the_edited_file_would_pass(habit):
    assert line(searched(LOADED[habit], "2"), "2") == marked(LOADED[habit])


def test_an_edit_may_not_call_what_is_forbidden():
    files = {
        "assignment.toml": asking("size") + 'forbid = ["abs"]\n',
        "solution.py": "def size(x):\n    return max(x, -x)\n",
        "test_it.py": '@check("size")\n@pytest.mark.parametrize("x", range(-3, 3))\n'
        'def test_it(student, x):\n    """It"""\n    expect(student.size(x), abs(x))\n',
    }
    question = searched("def size(x): return x", "size", assignment(files))["size"]
    assert question["status"] == "wrong" and "abs" not in str(question["mend"])


def test_in_a_notebook_the_cell_is_named():
    sources = [RIGHT, "%time x = 1", "# é\ndef mean(x):\n    é = 1; return total(x) * len(x)"]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    (shown,) = parts(searched({"moments.ipynb": json.dumps({"cells": cells})})["1"], "line")
    assert shown.startswith("moments.ipynb, cell 3, line 3 ")


@pytest.mark.parametrize(
    ("name", "text"), [("class", "X.min()"), ("cache", "cache"), ("callbacks", "/ h")]
)
def test_classes_caches_and_callbacks_are_searched(name, text):
    change, (question,), _ = SLIPS[name]
    result = score(changed(solution(name), *change), recipe(name), brief=False)
    assert text in line(result, question)


def test_a_line_of_the_starter_is_never_the_suspect():
    given = "def scaled(x):\n    factor = 3\n"
    files = {
        "assignment.toml": asking("scaled"),
        "starter/hw.py": f"{given}    raise NotImplementedError\n",
        "solution/hw.py": f"{given}    return x * factor\n",
        "test_it.py": '@check("scaled")\n@pytest.mark.parametrize("x", range(5))\n'
        'def test_it(student, x):\n    """It"""\n    expect(student.scaled(x), 3 * x)\n',
    }
    handed_in = {"hw.py": f"{given}    return x * (factor + 1)\n"}
    question = searched(handed_in, "scaled", assignment(files))["scaled"]
    assert (question["suspect"]["line"], len(parts(question, "line"))) == (3, 1)


def test_one_or_two_cases_are_too_few_to_trust_an_edit():
    files = {
        "assignment.toml": asking("double"),
        "solution.py": "def double(x):\n    return 2 * x\n",
        "test_it.py": '@check("double")\ndef test_it(student):\n    """It"""\n'
        "    expect(student.double(2), 4)\n",
    }
    question = searched("def double(x): return x + 1", "double", assignment(files))["double"]
    assert (question["status"], question["suspect"]) == ("wrong", None)


IN_OCTAVE = {
    "* for .*": (
        "cross_entropy",
        """
        function e = cross_entropy(t, y)
          hits = t * log(y);  %!
          e = -sum(hits + (1 - t) .* log(1 - y));
        end
        """,
    ),
    "length of a matrix, in a helper": (
        "logistic_predict",
        """
        function labels = logistic_predict(w, X)
          labels = biased(X) * w > 0;
        function A = biased(X)
          A = [ones(length(X), 1) X];  %!
        """,
    ),
    "a counter that never advances": (
        "entropy",
        """
        function h = entropy(counts)
          p = counts(counts > 0) / sum(counts); h = 0; i = 1;
          while i <= numel(p)
            h -= p(i) * log2(p(i));  %!
          end
        end
        """,
    ),
    "a loop that edits can make endless": (
        "candidate_thresholds",
        """
        function t = candidate_thresholds(values)
          s = unique(values); t = []; i = 2;
          while i <= numel(s)
            t(end + 1) = s(i-1) + s(i) / 2;  %!
            i += 1;
          endwhile
        endfunction
        """,
    ),
}


@needs_octave
@pytest.mark.parametrize("slip", IN_OCTAVE)
def test_octave_is_searched(slip):
    name, code = IN_OCTAVE[slip]
    question = loaded(HW1).suite.config.question_of(name).id
    result = score({f"{name}.m": code}, HW1, [question], brief=False, limits=Limits(call_seconds=1))
    assert line(result, question) == marked(code)
