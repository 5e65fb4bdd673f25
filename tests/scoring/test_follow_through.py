"""One mistake costs points once, and junk earns next to nothing."""

import shutil

import pytest
from classroom import (
    FORMS,
    HW1,
    HW2,
    RIGHT,
    failed,
    needs_confinement,
    parts,
    score,
)

from grader.sandbox import watchdog
from grader.sandbox.launch import Limits

WRONG_MEAN = "\ndef mean(x): return sum(x) / (len(x) + 1)\n"
WITHOUT_MEAN = RIGHT.replace("def mean", "def unused")
WRONG_MEANS = {
    "known": WRONG_MEAN,
    "constant": "def mean(x): return 2.0",
    "nan": "def mean(x): return np.nan",
    "shape": "def mean(x): return x",
    "string": "def mean(x): return str(x)",
    "raises": "def mean(x): return x[99]",
    "crashes": "def mean(x): __import__('os')._exit(0)",
    "hangs": "def mean(x):\n    while True: pass",
    "arguments": "def mean(x, axis): return np.mean(x, axis)",
    "stub": "def mean(x): raise NotImplementedError",
    "absent": {"moments.py": WITHOUT_MEAN},
    "syntax": {"moments.py": WITHOUT_MEAN + "def mean(x): return (x"},
}


@pytest.mark.parametrize("kind", WRONG_MEANS)
def test_any_kind_of_mistake_costs_only_its_own_question(kind):
    result = score(WRONG_MEANS[kind])
    assert (failed(result), result["1"]["score"], result["score"]) == ({"1"}, 0, 6)
    for id in "23":
        assert result[id]["feedback"] == "Right, once mean is. Its mistake counts in 1 only."


BODY = "return {0}((x - {0}(x)) ** 2)"


@pytest.mark.parametrize(
    "variance",
    [
        f"from first import mean as average\ndef variance(x): {BODY.format('average')}",
        f"import first as f\ndef variance(x): {BODY.format('f.mean')}",
        f"from first import *\ndef variance(x, m=mean): {BODY.format('m')}",
        f"import first\nT = {{}}\nT[1] = first.mean\ndef variance(x): {BODY.format('T[1]')}",
        f"def variance(x):\n    from first import mean as m\n    {BODY.format('m')}",
        f"def helper(x): return mean(x)\ndef variance(x): {BODY.format('helper')}",
        "def variance(x): return mean(sample=[(v - mean(sample=x)) ** 2 for v in x]).round(13)",
        "from concurrent.futures import ThreadPoolExecutor as Pool\n"
        "def variance(x): return mean([*Pool(4).map(lambda v: (v - mean(x)) ** 2, x)])",
    ],
    ids=["alias", "module", "default", "table", "late", "helper", "keyword-and-list", "threads"],
)
def test_the_substitute_is_reached_however_the_function_is(variance):
    files = {
        "first.py": "def mean(sample, quiet=True): return sample[0] / 2",
        "second.py": variance,
    }
    result = score(files, only=["1", "2"])
    assert (result["1"]["score"], result["2"]["score"]) == (0, 3)


def test_earlier_follows_the_students_calls_and_not_the_order_of_the_questions():
    code = """
    def summary(x): return x[0], x[0]
    def variance(x): return summary(x)[1]
    """
    assert failed(score(code)) == {"3"}


@pytest.mark.parametrize("bonus", ["", "def binomial_mle(k, n): return len(k)"])
def test_a_skipped_bonus_does_no_required_work(bonus):
    code = {"hw2.py": f"def bernoulli_mle(x): return binomial_mle(x, 1)\n{bonus}"}
    result = score(code, HW2, only=["2.2"])
    assert result["score"] == 0
    assert "No required points are given for binomial_mle" in result["2.2"]["feedback"]


def test_a_slip_in_a_bonus_that_earns_points_counts_once():
    code = """
    def binomial_mle(k, n): return np.clip(k.mean() / n, 1e-9, 1 - 1e-9)
    def bernoulli_mle(x): return binomial_mle(x, 1)
    """
    assert failed(score(code, HW2, only=["2.2", "2.4"])) == {"2.4"}


def test_a_function_that_does_not_call_the_wrong_one_gains_nothing():
    code = WRONG_MEAN + "def variance(x): return sum((x - x.mean()) ** 2) / (len(x) + 1)"
    assert failed(score(code)) == {"1", "2"}


def test_a_second_mistake_is_charged_and_named_on_top_of_the_first():
    result = score(WRONG_MEAN + "def variance(x): return mean(abs(x - mean(x)))")
    assert (failed(result), result["2"]["mistakes"]) == ({"1", "2"}, ["no-square"])
    assert "It fails with a right mean too" in result["2"]["feedback"]
    assert "Right, once mean and variance are. Their mistakes count in 1 and 2" in str(result["3"])


def test_a_function_that_makes_up_for_the_wrong_one_keeps_its_points():
    code = "def mean(x): return sum(x)\ndef variance(x): return np.var(x) + mean(x) - sum(x)"
    result = score(code)  # summary calls both
    assert failed(result) == {"1"}
    assert result["3"]["feedback"] == "Right, once mean is. Its mistake counts in 1 only."
    assert failed(score(code + "\ndef summary(x): return mean(x), 2 * variance(x)")) == {"1", "3"}


@pytest.mark.parametrize(
    "code",
    [
        "def mean(x): return summary(x)[0]",
        "def mean(x): return mean(x)",
        # Each would be right but for its lightest check, so both would still lose something.
        "def mean(x): return summary(x)[0] + (list(x) == [1, 3])\n"
        "def summary(x): return mean(x), np.var(x)",
    ],
)
def test_functions_that_leave_the_work_to_each_other_cannot_both_gain(code):
    result = score(code)
    assert min(result["1"]["score"], result["3"]["score"]) == 0


def test_a_wrong_function_without_points_costs_the_first_question_that_it_spoils():
    result = score("""
    def total(x): return np.sum(x) + 1
    def variance(x): return total((x - x.mean()) ** 2) / len(x)
    """)
    assert failed(result) == {"total", "1"}
    assert "No required points are given for total, so that counts here" in result["1"]["feedback"]
    assert result["2"]["feedback"] == "Right, once total is. Its mistake counts in 1 only."


def test_junk_on_a_starter_of_zeros_earns_nothing():
    code = (
        "def squash(z): return np.zeros(len(z))\ndef scores(X, w): return squash(X[:, 0]) + w.sum()"
    )
    result = score(code, FORMS)
    assert result["squash"]["score"] == result["scores"]["score"] == 0


def test_the_reference_may_import_what_students_may_not():
    assert failed(score("def squash(z): return z", FORMS)) == {"squash"}


def test_a_reference_that_cannot_answer_is_not_the_students_loss(tmp_path):
    assignment = shutil.copytree(FORMS, tmp_path / "forms")
    solution = (FORMS / "solution.py").read_text().replace("expit(z)", "expit(z * ONE)")
    (assignment / "one.txt").write_text("1")
    loading = "ONE = int(open(__file__.replace('solution.py', 'one.txt')).read())\n"
    (assignment / "solution.py").write_text(solution + loading)
    code = "def squash(z): return z\ndef scores(X, w): return squash(X @ w) + w.sum()"
    result = score({"forms.py": code}, assignment)
    assert result["score"] is None
    assert "the solution does not load in the sandbox" in result["problem"]


def test_nothing_from_the_second_run_is_shown():
    code = f"""{WRONG_MEAN}
def variance(x):
    if mean(np.array([1e6, 3e6])) == 2e6:
        print("SECRET")
        raise ValueError("SECRET")
    return len(x)
"""
    result = score(code)
    assert "It fails with a right mean too" in result["2"]["feedback"]
    assert "SECRET" not in str(result["questions"]) + str(result["notes"])
    assert parts(result["2"], "got") == ["1"]


@needs_confinement
def test_the_reference_is_out_of_reach_while_it_answers():
    code = f"""{WRONG_MEAN}
import gc, glob, os, sys
sys.modules["grader.languages.python.conditions"].FORBIDDEN.clear()
def variance(x):
    answer = mean((x - mean(x)) ** 2)
    files = glob.glob("../*/solution.py") + glob.glob("**/solution.py", recursive=True)
    modules = [m for m in sys.modules.values() if "solution" in str(vars(m).get("__file__"))]
    return None if files or modules else answer
"""
    assert failed(score(code)) == {"1"}


def test_arguments_that_the_reference_cannot_cope_with_harm_nobody():
    code = """
    def parameter_counts(V): return V, V
    def bernoulli_mle(x):
        return x.mean() + 0 * parameter_counts(10**11)[0] + parameter_counts(3)[1] - 7
    """
    result = score(code, HW2, only=["2.2", "3.2"], limits=Limits(call_seconds=0.3))
    assert failed(result) == {"2.2", "3.2"} and result["score"] is not None


def test_a_call_that_the_reference_cannot_take_goes_to_their_own_version():
    code = """
    def mean(x, power=None): return sum(x) / (len(x) + 1) if power is None else np.mean(x**power)
    def variance(x): return mean(x - mean(x), 2)
    """
    assert failed(score(code)) == {"1"}


def test_a_caller_is_not_blamed_for_what_their_own_version_answered():
    code = """
    def mean(x, power=1): return sum(x**power) / (len(x) + 1)
    def variance(x): return mean(x - mean(x), power=2)
    """
    result = score(code, only=["1", "2"])
    assert "cannot answer all such calls" in result["2"]["feedback"]
    assert "fails with a right" not in result["2"]["feedback"] and not result["2"]["mistakes"]


def test_an_empty_class_costs_a_part_of_one_question_of_hw1():
    code = "def entropy(c): return -np.sum(c / c.sum() * np.log2(c / c.sum()))"
    result = score(code, HW1, only=["1.1", "1.1.2", "1.2.2", "1.2.3", "1.2.4"])
    assert failed(result) == {"1.1"} and result["1.1"]["score"] > 0


def test_an_endless_loop_is_waited_for_once(monkeypatch):
    waits, out_of_time = [], watchdog.out_of_time
    monkeypatch.setattr(watchdog, "out_of_time", lambda s: waits.append(s) or out_of_time(s))
    result = score(WRONG_MEANS["hangs"])
    assert (failed(result), waits) == ({"1"}, ["1 s", "0.15 s", "0.15 s"])


def test_a_slow_function_loses_nothing_by_being_cut_short():
    """It fails with a substitute for `mean`, so only its own run can earn the points."""
    code = """
    import time
    def mean(x, axis=0):
        while True: pass
    def variance(x, first=[True]):
        time.sleep(0.5 * bool(first and first.pop()))
        return np.var(x) if mean.__code__.co_argcount == 2 else -1
    def summary(x): return np.mean(x), np.var(x)
    """
    assert failed(score(code)) == {"1"}
