"""A substitute takes and gives the forms that the student's code counts on, in either language."""

import pytest
from classroom import FORMS, HW2, MOMENTS, failed, needs_octave, score

# The assignment, the wrong function's question, that of its right caller, and their code.
HABITS = {
    "list": (FORMS, "squash", "scores", """
        def squash(z): return [v / 2 for v in z]
        def scores(X, w): return np.array(squash(X @ w) + [0])[:-1] + w.sum()
    """),
    "list-that-never-comes": (FORMS, "squash", "scores", """
        def squash(z): return [v / tow for v in z]
        def scores(X, w): return np.array([*squash(X @ w) * 2])[: len(X)] + w.sum()
    """),
    "column": (FORMS, "squash", "scores", """
        def squash(z): return z / 2
        def scores(X, w): return squash(X @ w[:, None])[:, 0] + w.sum()
    """),
    "added-parameter": (MOMENTS, "1", "2", """
        def mean(x, power=1, *, scale=1.0): return scale * sum(x**power) / (len(x) + 1)
        def variance(x): return mean((x - mean(x, 1.0)) ** 2, scale=1)
    """),
    "added-parameter-of-no-effect": (MOMENTS, "1", "2", """
        def mean(x, verbose=True): return sum(x) / (len(x) + 1)
        def variance(x): return mean((x - mean(x, False)) ** 2, verbose=False)
    """),
    "added-parameter-that-is-required": (MOMENTS, "1", "2", """
        def mean(x, n): return sum(x) / (n + 1)
        def variance(x): return mean((x - mean(x, len(x))) ** 2, len(x))
    """),
    "added-axis": (MOMENTS, "1", "2", """
        def mean(x, axis=None): return x.sum(axis) / (x.shape[-1] + 1)
        def variance(x): return np.subtract(*mean(np.array([x * x, x]), axis=1) ** [1, 2]).round(12)
    """),
    "other-name": (MOMENTS, "1", "2", """
        def average(x): return sum(x) / (len(x) + 1)
        mean = average
        def variance(x): return average((x - average(x)) ** 2)
    """),
    "cache-filled-by-a-self-test": (MOMENTS, "1", "2", """
        import functools
        def mean(x): return sum(x) / (len(x) + 1)
        @functools.cache
        def one(): return mean(np.ones(2))
        def variance(x): return np.var(x) * one()
        print(one())
    """),
    # In these, the form is the mistake, and the caller counts on the statement's.
    "forgotten-sum": (MOMENTS, "1", "2", """
        def mean(x): return x / len(x)
        def variance(x): return np.array([mean(x[:1]), mean(x)]) @ [0, 0] + np.var(x)
    """),
    "placeholder-column": (FORMS, "squash", "scores", """
        def squash(z): return np.zeros((len(z), 1))
        def scores(X, w): return squash(X @ w) + np.full(len(X), w.sum())
    """),
    "placeholder-list": (FORMS, "squash", "scores", """
        def squash(z): return [0] * len(z)
        def scores(X, w): return squash(X @ w) * 1.0 + w.sum()
    """),
    "each-row": (MOMENTS, "1", "2", """
        def mean(x): return x.sum(axis=-1) / (x.shape[-1] + 1)
        def variance(x): return np.subtract(*mean(np.array([x * x, x])) ** [1, 2]).round(12)
    """),
    "each-column": (MOMENTS, "1", "2", """
        def mean(x): return x.sum(axis=0) / (len(x) + 1)
        def variance(x): return np.subtract(*mean(np.c_[x * x, x]) ** [1, 2]).round(12)
    """),
    "numpy-truth": (HW2, "1.2a", "1.2b", """
        def is_independent(P): return np.bool_(P[0, 0] > 0.3)
        def is_conditionally_independent(P):
            return not any(~is_independent(Q / Q.sum()) for Q in P.transpose(2, 0, 1) if Q.any())
    """),
    "one-document": (HW2, "3.5", "3.6", """
        def NB_Classify(D, p, X): return np.argmax(X @ np.log(D).T, axis=-1)
        def train_test_error(X, y, XTest, yTest):
            D, p = NB_XGivenY(X, y), NB_YPrior(y)
            labels = np.array([NB_Classify(D, p, x) for x in XTest])
            return np.mean(NB_Classify(D, p, X) != y), np.mean(labels != yTest)
    """),
}  # fmt: skip


@pytest.mark.parametrize("habit", HABITS)
def test_the_substitute_takes_and_gives_the_forms_that_the_caller_counts_on(habit):
    assignment, wrong, caller, code = HABITS[habit]
    result = score(code, assignment, only=[wrong, caller])
    assert failed(result) == {wrong}
    assert result[caller]["feedback"].startswith("Right, once")


def octave(**bodies):
    return {f"{name}.m": f"function {body}\nend\n" for name, body in bodies.items()}


@needs_octave
@pytest.mark.parametrize(
    "mean",
    [
        octave(mean="m = mean(x)\n  m = NaN * x(1);"),
        octave(mean="m = mean(x)\n  m = x(99);"),
        octave(mean="m = mean(x)\n  m = (x;"),
        octave(mean="m = mean(x)"),
    ],
    ids=["nan", "raises", "syntax", "stub"],
)
def test_octave_and_a_function_named_like_one_of_its_own(mean):
    later = octave(
        variance="v = variance(x)\n  f = @mean;\n  v = f((x' - feval('mean', x)) .^ 2);",
        summary="[m, v] = summary(x)\n  m = mean(x);\n  v = variance(x);",
    )
    result = score(mean | later)
    assert [result[id]["score"] for id in "123"] == [0, 3, 2]


@needs_octave
def test_octave_with_several_outputs_in_one_file():
    code = """1;
    function [m, v] = summary(x), m = x(1); v = x(1); end
    function v = variance(x), [~, v] = summary(x); end
    function m = mean(x), m = summary(x); end
    function m = largest(x), m = min(x); end
    """
    assert failed(score({"moments.m": code})) == {"3", "4"}


@needs_octave
@pytest.mark.parametrize(
    ("squash", "use"),
    [
        ("z / 2", "squash(w' * X')'"),
        ("z(:)' / 2", "squash(X * w)'"),
        ("z / 2", "squash(X * w)"),
        ("z' / tow", "squash(X * w)'"),
        ("zeros(1, numel(z))", "squash(X * w)"),
    ],
    ids=["row-for-row", "always-a-row", "column", "a-row-that-never-comes", "wrongly-a-row"],
)
def test_octave_gets_the_rows_or_columns_that_the_caller_counts_on(squash, use):
    files = octave(
        squash=f"y = squash(z)\n  y = {squash};",
        scores=f"s = scores(X, w)\n  s = {use} + sum(w) * ones(rows(X), 1);",
    )
    result = score(files, FORMS, only=["squash", "scores"])
    assert failed(result) == {"squash"}


@needs_octave
def test_octave_keeps_an_output_that_the_student_has_added():
    files = octave(
        mean="[m, n] = mean(x)\n  n = numel(x);\n  m = sum(x) / (n + 1);",
        variance="v = variance(x)\n  [m, n] = mean(x);\n  v = sumsq(x - m) / n;",
    )
    assert failed(score(files, only=["1", "2"])) == {"1"}


@needs_octave
def test_octave_ignores_an_added_parameter_that_changes_nothing():
    files = octave(
        mean="m = mean(x, k)\n  if nargin < 2, k = 1; end\n  m = sum(x .^ k) / (numel(x) + 1);",
        variance="v = variance(x)\n  v = mean((x - mean(x, 1)) .^ 2, 1);",
    )
    assert failed(score(files, only=["1", "2"])) == {"1"}


@needs_octave
def test_octave_with_a_forgotten_sum_is_not_taken_for_vectorised():
    files = octave(
        mean="m = mean(x)\n  m = x / numel(x);",
        variance="v = variance(x)\n  v = mean((x' - mean(x')) .^ 2);",
    )
    assert failed(score(files, only=["1", "2"])) == {"1"}
