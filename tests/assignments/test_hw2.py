"""hw2's reference against other libraries and the known answers, its data, and its sample class."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from classroom import HW2, TRUST, score
from scipy import io, optimize, stats
from sklearn.naive_bayes import BernoulliNB

from grader.errors import InputError

ROOT = Path(__file__).parents[2]
REAL = Path(os.environ.get("MLGRADER_HW2_DATA") or ROOT.parent / "shared/data/HW2Data.mat")
needs_real_data = pytest.mark.skipif(not REAL.is_file(), reason="the course's data is not here")


def load(name):
    """A module of hw2, kept out of sys.modules: other assignments use the same names."""
    spec = importlib.util.spec_from_file_location(f"hw2_{name}", ROOT / f"reference/hw2/{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


solution, data = load("solution"), load("data")


@pytest.fixture(params=range(5))
def rng(request):
    return np.random.default_rng(request.param)


def documents(rng, n, V):
    y = np.r_[1.0, 2.0, rng.choice([1.0, 2.0], n - 2, p=[0.7, 0.3])]
    chances = rng.uniform(0, 0.5, (2, V))
    return (rng.random((n, V)) < chances[y.astype(int) - 1]).astype(float), y


# The reference against SciPy and scikit-learn


def test_independence_agrees_with_scipy(rng):
    table = rng.dirichlet(np.ones(12)).reshape(3, 4)
    independent = stats.contingency.expected_freq(table)
    assert solution.is_independent(independent)
    assert not solution.is_independent(table)
    other = stats.contingency.expected_freq(table**2)
    other /= other.sum()
    assert solution.is_conditionally_independent(np.dstack([0.3 * independent, 0.7 * other]))
    assert not solution.is_conditionally_independent(np.dstack([0.3 * independent, 0.7 * table]))


def test_expectation_agrees_with_scipy(rng):
    P = rng.dirichlet(np.ones(12)).reshape(3, 4)
    given_a = stats.rv_discrete(values=(range(4), P[2] / P[2].sum()))
    assert solution.conditional_expectation(P, 2) == pytest.approx(given_a.mean())


@pytest.mark.parametrize("n", [1, 7, 2000])
def test_likelihoods_and_their_maxima_agree_with_scipy(rng, n):
    k, theta = rng.binomial(n, 0.4, 50).astype(float), rng.uniform(0.01, 0.99)
    best = optimize.minimize_scalar(lambda t: -stats.binom.logpmf(k, n, t).sum(), bounds=(0, 1)).x
    expected = stats.binom.logpmf(k, n, theta).sum()
    assert solution.binomial_log_likelihood(k, n, theta) == pytest.approx(expected, rel=1e-10)
    assert solution.binomial_mle(k, n) == pytest.approx(best, abs=1e-4)
    if n == 1:
        assert solution.bernoulli_log_likelihood(k, theta) == pytest.approx(expected, rel=1e-10)
        assert solution.bernoulli_mle(k) == pytest.approx(best, abs=1e-4)


def test_estimates_are_the_mode_of_scipys_beta(rng):
    X, y = documents(rng, 12, 3)
    for (row, word), estimate in np.ndenumerate(solution.NB_XGivenY(X, y)):
        column = X[y == row + 1, word]
        posterior = stats.beta(1.001 + column.sum(), 1.9 + (1 - column).sum())
        assert posterior.logpdf(estimate * np.array([1, 0.9999, 1.0001])).argmax() == 0


@pytest.mark.parametrize(("n", "V"), [(200, 5), (30, 3000)])
def test_classifier_agrees_with_scikit_learn(rng, n, V):
    X, y = documents(rng, n + 40, V)
    # scikit-learn smooths both outcomes alike, by 0.001 here. Our prior adds 0.9 to absence, which
    # is an empty document of weight 0.899 more in each class.
    model = BernoulliNB(alpha=0.001, class_prior=[np.mean(y[:n] == 1), np.mean(y[:n] == 2)])
    model.fit(np.r_[X[:n], np.zeros((2, V))], np.r_[y[:n], 1, 2], np.r_[np.ones(n), 0.899, 0.899])

    D, p = solution.NB_XGivenY(X[:n], y[:n]), solution.NB_YPrior(y[:n])
    np.testing.assert_allclose(D, np.exp(model.feature_log_prob_), rtol=1e-9)
    np.testing.assert_allclose(solution.log_joint(D, p, X), model.predict_joint_log_proba(X))
    np.testing.assert_array_equal(solution.NB_Classify(D, p, X), model.predict(X))
    errors = 1 - model.score(X[:n], y[:n]), 1 - model.score(X[n:], y[n:])
    assert solution.train_test_error(X[:n], y[:n], X[n:], y[n:]) == pytest.approx(errors)


# Known answers


def test_the_statements_examples():
    tartan_and_work = np.array([[0.2, 0.225], [0.25, 0.325]])
    given_cmu = np.dstack([[[0.15, 0.125], [0.15, 0.125]], [[0.05, 0.1], [0.1, 0.2]]])
    assert not solution.is_independent(tartan_and_work)
    assert solution.is_conditionally_independent(given_cmu)
    assert solution.conditional_expectation(given_cmu.sum(axis=0), 1) == pytest.approx(6 / 11)

    flips, counts = np.array([0.0, 1, 1, 1, 1, 0, 1, 0, 1, 1]), np.array([4.0, 3.0])
    assert solution.bernoulli_mle(flips) == solution.binomial_mle(counts, 5) == 0.7
    assert solution.bernoulli_log_likelihood(flips, 0.7) == pytest.approx(-6.108643)
    assert solution.binomial_log_likelihood(counts, 5, 0.7) == pytest.approx(-2.196620)
    assert solution.bayes_posterior(0.01, 0.8, 0.096) == pytest.approx(25 / 322)
    assert solution.parameter_counts(3) == (3, 7)


@pytest.fixture(scope="module")
def real():
    return data.read(REAL)


@needs_real_data
def test_errors_and_curves_on_the_real_data(real):
    split = real.XTrain.toarray(), real.yTrain, real.XTest.toarray(), real.yTest
    assert not real.synthetic
    assert solution.NB_YPrior(real.yTrain) == 430 / 580
    assert solution.train_test_error(*split) == (2 / 580, 4 / 145)
    sizes = list(range(100, 581, 30))
    train, test = solution.learning_curve(*split, sizes)
    assert train * sizes == pytest.approx([0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2])
    assert test * 145 == pytest.approx([19, 19, 10, 8, 8, 6, 6, 6, 6, 5, 6, 4, 4, 4, 3, 4, 4])


@needs_real_data
def test_word_lists_on_the_real_data(real):
    D, words = solution.NB_XGivenY(real.XTrain.toarray(), real.yTrain), real.vocabulary
    *first, fifth = solution.top_words_by_ratio(D, words, 1, 5)
    assert first == ["organis", "reckon", "favour", "centr"]
    assert fifth in ("labour", "1990s")
    onion = solution.top_words_by_ratio(D, words, 2, 5)
    assert onion == ["4enlarg", "5enlarg", "percent", "realiz", "coach"]

    *first, fifth = solution.top_words(D, words, 1, 5)
    assert first == ["the", "to", "of", "in"]
    assert fifth in ("a", "and")
    tied = {word for word, chance in zip(words, D[1], strict=True) if chance == D[1].max()}
    assert len(tied) == 8
    assert set(solution.top_words(D, words, 2, 8)) == tied


# The data file


@pytest.mark.filterwarnings("error")
def test_the_synthetic_corpus_gives_the_rubrics_answers(tmp_path):
    data.write(tmp_path / "HW2Data.mat")
    corpus = data.read(tmp_path / "HW2Data.mat")
    split = corpus.XTrain.toarray(), corpus.yTrain, corpus.XTest.toarray(), corpus.yTest
    assert corpus.synthetic
    assert (corpus.XTrain.shape, corpus.XTest.shape) == ((580, 2866), (145, 2866))
    assert solution.NB_YPrior(corpus.yTrain) == 430 / 580
    train, test = solution.learning_curve(*split, [100, 580])
    assert (list(train), list(test)) == ([0, 13 / 580], [42 / 145, 17 / 145])
    D = solution.NB_XGivenY(*split[:2])
    assert [solution.top_words_by_ratio(D, corpus.vocabulary, y, 3) for y in (1, 2)] == [
        ["exports", "imports", "coalition"],
        ["playoffs", "dude", "pizza"],
    ]


@pytest.mark.parametrize("seed", range(3))
def test_what_the_synthetic_corpus_teaches_does_not_hang_on_its_seed(tmp_path, seed):
    data.write(tmp_path / "HW2Data.mat", seed)
    corpus = data.read(tmp_path / "HW2Data.mat")
    split = corpus.XTrain.toarray(), corpus.yTrain, corpus.XTest.toarray(), corpus.yTest
    train, test = solution.learning_curve(*split, [100, 340, 580])
    assert train[0] < train[1] < train[2] < test[2] < test[0] / 2
    D, words = solution.NB_XGivenY(*split[:2]), corpus.vocabulary
    assert not np.exp(solution.log_joint(D, 0.5, split[2])).any()  # a product would underflow
    for y in (1, 2):
        own = " ".join(topic for topic, shares in data.TOPICS.items() if not shares[2 - y])
        assert set(solution.top_words(D, words, y, 5)) < set(data.COMMONEST.split()[:40])
        assert set(solution.top_words_by_ratio(D, words, y, 5)) < set(own.split())


def save_corpus(path, **changes):
    X, y = documents(np.random.default_rng(0), 170, 6)
    variables = {"XTrain": X[:150], "yTrain": y[:150], "XTest": X[150:], "yTest": y[150:]}
    variables["Vocabulary"] = np.array(["one", "two", "three", "four", "five", "six"], dtype=object)
    io.savemat(path, {name: v for name, v in (variables | changes).items() if v is not None})
    return path


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"yTest": None}, "lacks yTest"),
        ({"XTrain": np.zeros((6, 150))}, "XTrain is 6 x 150"),
        ({"XTest": np.full((20, 6), 2)}, "XTest must hold only 0 and 1"),
        ({"XTest": "text"}, "XTest must be a matrix of numbers"),
        ({"yTrain": np.zeros(150)}, "yTrain must hold only the labels 1 and 2"),
        ({"Vocabulary": np.arange(6)}, "Vocabulary must be a cell array"),
        ({"Vocabulary": np.array(["same"] * 6, dtype=object)}, "each word once"),
    ],
)
def test_another_layout_is_refused(tmp_path, changes, cause):
    with pytest.raises(ValueError, match=cause):
        data.read(save_corpus(tmp_path / "other.mat", **changes))


def test_an_unreadable_file_is_refused(tmp_path):
    path = tmp_path / "broken.mat"
    with pytest.raises(ValueError, match="No such file"):
        data.read(path)
    path.write_bytes(save_corpus(path).read_bytes()[:1000])
    with pytest.raises(ValueError, match="cut short"):
        data.read(path)
    path.write_text("# Created by Octave\n" * 20)
    with pytest.raises(ValueError, match="not a readable MAT file"):
        data.read(path)


def test_an_unfinished_function_stops_only_its_own_experiment(tmp_path, monkeypatch, capsys):
    def unfinished(*arguments):
        raise InputError("train_test_error failed: [not written]")

    monkeypatch.setitem(sys.modules, "data", data)
    mine = SimpleNamespace(**vars(solution) | {"train_test_error": unfinished})
    assert not load("experiments").run(mine, save_corpus(tmp_path / "small.mat"), tmp_path)
    printed = capsys.readouterr().out
    assert "train_test_error failed: [not written]" in printed
    assert printed.count(", by probability: ") == printed.count(", by ratio: ") == 2
    assert (tmp_path / "learning_curve.png").read_bytes().startswith(b"\x89PNG")


# The sample class

SAMPLES = {
    "sample-01-all-right": (76, []),
    "sample-02-posterior-mean": (62, ["posterior-mean"]),
    "sample-03-underflow": (62.5, ["likelihood-underflows", "product-underflows"]),
    "sample-04-several-slips": (
        61.75,
        [
            "exact-equality",
            "coefficient-left-out",
            "sum-to-one-forgotten",
            "posterior-mean",
            "prior-left-out",
            "difference-for-ratio",
        ],
    ),
    "sample-05-transposed": (64, ["estimates-transposed"]),
    "sample-06-endless-loop": (56, []),
    "sample-07-leftover-script": (66, []),
    "sample-08-file-each": (20, ["laplace-smoothing"]),
    "sample-09-hard-coded": (0, []),
    "sample-10-unnamed-mistake": (56, []),
}


@pytest.mark.slow
def test_the_sample_class(tmp_path):
    """On the real data where it is here, and else on the synthetic: the outcome is the same."""
    command = [sys.executable, "-m", "grader", "grade", "hw2", "--out", tmp_path, *TRUST]
    command += ["--data", REAL] if REAL.is_file() else []
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["data"] == (REAL.name if REAL.is_file() else "synthetic data")
    outcomes = {
        s["student"]: (s["score"], [id for q in s["questions"] for id in q["mistakes"]])
        for s in results["submissions"]
    }
    assert {student: outcomes[student] for student in SAMPLES} == SAMPLES


def test_a_wrong_second_count_leaves_the_check_of_the_first_alone():
    assert score({"hw2.py": "def parameter_counts(V):\n    return V, 0\n"}, HW2)["score"] == 1
