"""hw1: the reference against other libraries and known answers, the experiments, the samples."""

import itertools
import json
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from classroom import HW1, TRUST, score
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from sklearn import linear_model, metrics, naive_bayes, tree

from grader.errors import InputError

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "reference" / "hw1"
WEATHER = np.array([[30.0, 53.0], [32.0, 16.0]])
TRAFFIC = np.array([[37.0, 27.0], [25.0, 42.0]])

hw1 = SimpleNamespace(**runpy.run_path(str(FOLDER / "solution.py")))


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def classes(rng):
    """Overlapping classes of unequal size and spread."""
    y = (rng.random(200) < 0.35) * 1.0
    return rng.normal(y[:, None], 1 + y[:, None] / 2, (200, 3)) * [1, 2, 5], y


def test_known_entropies_and_gains():
    counts = [WEATHER.sum(axis=0), *WEATHER, *TRAFFIC]
    assert [round(hw1.entropy(c), 3) for c in counts] == [0.998, 0.944, 0.918, 0.982, 0.953]
    assert round(hw1.information_gain(WEATHER), 6) == 0.063436
    assert round(hw1.information_gain(TRAFFIC), 6) == 0.030592


def test_entropies_agree_with_scipy_and_sklearn(rng):
    table = rng.integers(0, 5, (4, 3)) * 1.0
    table[1] = 0
    joint, rows = (stats.entropy(p, base=2) for p in (table.ravel(), table.sum(axis=1)))
    assert_allclose(hw1.entropy(table.sum(axis=1)), rows)
    assert_allclose(hw1.joint_entropy(table), joint)
    assert_allclose(hw1.conditional_entropy(table), joint - rows)
    nats = metrics.mutual_info_score(None, None, contingency=table)
    assert_allclose(hw1.information_gain(table), nats / np.log(2))


def test_best_threshold_agrees_with_a_stump(classes):
    X, y = classes
    values = np.round(X[:, 0] * 8) / 8
    stump = tree.DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(values[:, None], y)
    root, *children = stump.tree_.impurity * stump.tree_.n_node_samples / len(y)
    assert_allclose(hw1.best_threshold(values, y), (stump.tree_.threshold[0], root - sum(children)))


def test_id3_agrees_with_sklearn_on_binary_attributes(rng):
    # With two values, a branch for each is the same as a threshold. Ties are left to the seed.
    rows = np.array(list(itertools.product([0.0, 1.0], repeat=7)))
    X = rng.choice(rng.permutation(rows)[:60], 2000, p=rng.dirichlet(np.ones(60)))
    y = (X @ rng.normal(size=7) + X[:, 0] * X[:, 1] * 2) % 2 // 1
    theirs = np.array(
        [
            tree.DecisionTreeClassifier(criterion="entropy", random_state=seed)
            .fit(X, y)
            .predict(rows)
            for seed in range(20)
        ]
    )
    settled = np.ptp(theirs, axis=0) == 0
    assert settled.sum() > len(np.unique(X, axis=0))
    assert_array_equal(hw1.tree_classify(X, y, rows)[settled], theirs[0, settled])


def test_id3_goes_past_zero_gain_and_falls_back_on_the_nodes_majority():
    X = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    assert list(hw1.tree_classify(X, np.array([0.0, 1, 1, 0]), X)) == [0, 1, 1, 0]
    X = np.array([[0.0, 0], [0, 0], [0, 1], [1, 0], [1, 0], [1, 0], [1, 2]])
    y = np.array([1.0, 1, 0, 0, 0, 0, 0])
    assert list(hw1.tree_classify(X, y, np.array([[0.0, 2], [5, 0]]))) == [1, 0]


def test_regression_agrees_with_scipy_and_sklearn(rng):
    X, y = rng.normal(1, 1, (30, 4)), rng.normal(2, 3, 30)
    x = X[:, 0]
    assert_allclose(hw1.fit_line(x, y), stats.linregress(x, y)[:2])
    densities = stats.norm.logpdf(y, 2 * x - 1, 1.5)
    assert_allclose(hw1.gaussian_log_likelihood(x, y, 2, -1, 1.5), densities.sum())
    plain = linear_model.LinearRegression(fit_intercept=False).fit(X, y)
    assert_allclose(hw1.least_squares(X, y), plain.coef_)
    assert_allclose(hw1.ridge(X, y, 3), linear_model.Ridge(3, fit_intercept=False).fit(X, y).coef_)


def test_shrinkage_on_orthonormal_columns(rng):
    X, y, lam = np.linalg.qr(rng.normal(size=(30, 12))).Q, rng.normal(0, 3, 30), 4
    # scikit-learn divides the squared error by 2n.
    lasso = linear_model.Lasso(lam / (2 * len(y)), fit_intercept=False).fit(X, y).coef_
    assert 0 < np.count_nonzero(lasso) < len(lasso)
    assert_allclose(hw1.lasso_orthonormal(X, y, lam), lasso, atol=1e-10)
    assert_allclose(hw1.ridge(X, y, lam), X.T @ y / (1 + lam))


def test_a_network_worked_by_hand():
    W1, w2, X = np.array([[-1.0, 1, 0], [1, 0, -2]]), np.array([-1.0, 3, 2]), np.array([[1.0, 1]])
    assert hw1.network_output(W1, w2, X, "threshold", "linear") == [2]
    assert hw1.network_output(W1, w2, X, "linear", "threshold") == [0]
    expected = special.expit(0.5 + 2 / (1 + np.e))
    assert_allclose(hw1.network_output(W1, w2, X, "logistic", "logistic"), expected)
    assert list(hw1.collapse_linear(W1, w2)) == [-2, 3, -4]


def test_the_step_network_computes_the_step_function(rng):
    breaks, levels = np.sort(rng.normal(size=5)), rng.normal(size=6)
    xs = np.concatenate([breaks, rng.normal(0, 2, 50)])
    outputs = hw1.network_output(
        *hw1.step_network(breaks, levels), xs[:, None], "threshold", "linear"
    )
    assert_allclose(outputs, levels[np.digitize(xs, breaks)])


def test_cross_entropies_agree_with_scipy_and_sklearn(rng):
    t, y = rng.integers(0, 2, 40) * 1.0, rng.uniform(0.01, 0.99, 40)
    assert_allclose(hw1.cross_entropy(t, y), metrics.log_loss(t, y, normalize=False))
    recorded = 0.8 * stats.bernoulli.pmf(t, y) + 0.2 * stats.bernoulli.pmf(1 - t, y)
    assert_allclose(hw1.noisy_cross_entropy(t, y, 0.2), -np.log(recorded).sum())


def test_logistic_regression_agrees_with_sklearn(classes):
    X, y = classes
    model = linear_model.LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-12).fit(X, y)
    w = np.append(model.intercept_, model.coef_)
    assert_allclose(hw1.logistic_irls(X, y), w, atol=1e-7)
    assert_allclose(hw1.logistic_gradient_ascent(X, y, 5e-4, 3000), w, atol=1e-6)
    assert_array_equal(hw1.logistic_predict(w, X), model.predict(X))


@pytest.mark.parametrize("shared", [False, True])
def test_gaussian_naive_bayes_agrees_with_sklearn(classes, rng, shared):
    X, y = classes
    XTest = rng.normal(1, 4, (500, 3))
    model = naive_bayes.GaussianNB(var_smoothing=0).fit(X, y)
    if shared:
        model.var_[:] = model.class_prior_ @ model.var_
    assert_array_equal(hw1.gnb_classify(X, y, XTest, shared), model.predict(XTest))


def test_the_logistic_form_gives_sklearns_posterior(classes):
    X, y = classes[0] > 0.5, classes[1]
    model = naive_bayes.BernoulliNB().fit(X, y)
    w = hw1.nb_to_logistic(y.mean(), np.exp(model.feature_log_prob_))
    assert_allclose(1 / (1 + np.exp(w[0] + X @ w[1:])), model.predict_proba(X)[:, 1])


@pytest.fixture(scope="module")
def experiments():
    return SimpleNamespace(**runpy.run_path(str(FOLDER / "experiments.py")))


def test_the_experiments_show_their_three_effects(experiments, tmp_path):
    results = experiments.run(hw1, tmp_path)
    assert results["gains"] == pytest.approx({"weather": 0.063436, "traffic": 0.030592}, abs=1e-6)
    irls, *ascent = results["optimisers"].values()
    assert irls < min(ascent)
    assert ascent == sorted(ascent, reverse=True)
    assert 2 * results["variances"]["shared variance"] < results["variances"]["separate variances"]
    assert 5 * results["boundaries"]["logistic regression"] < results["boundaries"]["Naive Bayes"]
    assert {path.name for path in tmp_path.iterdir()} == {"optimisers.png", "boundaries.png"}


def test_the_surface_from_labels_is_the_posterior(experiments, classes):
    X, y = classes
    posterior = naive_bayes.GaussianNB(var_smoothing=0).fit(X, y).predict_proba(X)[:, 1]
    assert_allclose(experiments.bayes_surface(hw1, X, y, X), posterior, atol=0.05 + 1e-9)


def test_an_unfinished_function_stops_only_its_own_experiments(experiments, tmp_path, capsys):
    def unfinished(X, y):
        raise InputError("logistic_irls is missing")

    results = experiments.run(
        SimpleNamespace(**vars(hw1) | {"logistic_irls": unfinished}), tmp_path
    )
    assert list(results) == ["gains", "variances"]
    assert "Skipped. logistic_irls is missing" in capsys.readouterr().out


# Each sample's score, of 83, and the mistakes that are named.
SAMPLES = {
    "sample-01-all-right": (83, []),
    "sample-03-underflow": (
        80.833333,
        ["likelihood-underflows", "cross-entropy-underflows", "densities-underflow"],
    ),
    "sample-04-several-slips": (
        76.25,
        [
            "entropy-in-nats",
            "lambda-added-to-every-entry",
            "lasso-off-by-two",
            "cross-entropy-averaged",
            "unbiased-variance",
        ],
    ),
    "sample-05-transposed": (
        79.75,
        ["conditioned-on-the-class", "hidden-units-as-columns", "rows-of-theta-swapped"],
    ),
    "sample-07-leftover-script": (9.375, []),
    "sample-08-a-file-a-function": (17.25, ["thresholds-between-equal-values"]),
    "sample-09-hard-coded": (0, []),
}


def graded(out):
    command = [sys.executable, "-m", "grader", "grade", "hw1", "--out", out, *TRUST]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return {
        s["student"]: (s["score"], [m for q in s["questions"] for m in q["mistakes"]])
        for s in json.loads((out / "results.json").read_text())["submissions"]
    }


@pytest.mark.slow
def test_the_sample_class(tmp_path):
    assert graded(tmp_path) == SAMPLES


GUARDED = """
def entropy(counts):
    p = counts / counts.sum()
    return -np.sum(p * np.log2(p + 1e-8))

def cross_entropy(t, y):
    return -np.sum(t * np.log(y + 1e-9) + (1 - t) * np.log(1 - y + 1e-9))
"""


def test_a_harmless_constant_inside_a_log_costs_nothing():
    assert score(GUARDED, HW1)["score"] == 83


def test_a_tiny_number_is_no_measure_of_dependence():
    result = score("def information_gain(table): return 1e-15 * table.sum()", HW1, ["1.2.2"])
    assert result["score"] == 0
