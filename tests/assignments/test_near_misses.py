"""A near miss earns more than junk, and no effortless answer passes for a near miss."""

import runpy

import pytest
from classroom import HW1, HW2, loaded, sandbox, score

from grader.scoring.grader import Grader
from grader.verify.wrong_functions import InProcess

# For each function, the cheap answers that earn most from the checks, and those that equal a known
# mistake. They may call the reference's other functions.
IN_HW1 = {
    "entropy(counts)": ["np.log2(len(counts))"],
    "joint_entropy(table)": ["entropy(table.sum(0)) + entropy(table.sum(1))"],
    "conditional_entropy(table)": ["entropy(table.sum(0))"],
    "information_gain(table)": [
        "abs((p := table / table.sum()) - np.outer(p.sum(1), p.sum(0))).sum()",
        "entropy(table.sum(1))",
        "conditional_entropy(table)",
    ],
    "candidate_thresholds(values)": ["np.unique(values)"],
    "best_threshold(x, y)": [
        "(t := candidate_thresholds(x)[0]), information_gain(count_table(x > t, y))"
    ],
    "tree_classify(X, y, XTest)": ["y[(XTest[:, None] != X).sum(2).argmin(1)]"],
    "fit_line(x, y)": ["0, y.mean()"],
    "gaussian_log_likelihood(x, y, a, b, sigma)": ["-abs(y - a * x - b).sum()"],
    "least_squares(X, y)": ["X.T @ y / (X**2).sum()"],
    "ridge(X, y, lam)": [
        "X.T @ y / (1 + lam)",
        "np.linalg.lstsq(X, y)[0]",
        "np.linalg.lstsq(X, y)[0] / (1 + lam)",
    ],
    "lasso_orthonormal(X, y, lam)": ["X.T @ y * (lam == 0)", "ridge(X, y, lam)"],
    "step_network(breaks, levels)": ["np.c_[breaks, breaks], levels"],
    "network_output(W1, w2, X, hidden, output)": ["UNITS[output](X.sum(1))"],
    "collapse_linear(W1, w2)": ["W1[0] * w2[1]"],
    "cross_entropy(t, y)": ["abs(t - y).sum()"],
    "noisy_cross_entropy(t, y, eps)": ["cross_entropy(t, y)"],
    "logistic_irls(X, y)": ["(y - 0.5) @ with_bias(X)", "least_squares(with_bias(X), y)"],
    "logistic_gradient_ascent(X, y, step, iterations)": ["step * (y - 0.5) @ with_bias(X)"],
    "logistic_predict(w, X)": ["X.sum(1) + w[0] > 0"],
    "gnb_classify(X, y, XTest, shared)": ["y[abs(XTest[:, None] - X).sum(2).argmin(1)]"],
    "nb_to_logistic(prior, theta)": ["np.r_[1 - 2 * prior, theta[0] - theta[1]]"],
}
IN_HW2 = {
    "bayes_posterior(p, a, b)": ["p ** (b / a)", "p * a", "a / (a + b)"],
    "is_independent(P)": ["abs(np.linalg.det(P)) < 1e-9", "True"],
    "is_conditionally_independent(P)": ["False", "is_independent(P.sum(2))"],
    "conditional_expectation(P, a)": ["P[a].argmax()", "P[a].mean()"],
    "bernoulli_log_likelihood(x, theta)": ["-abs(x - theta).sum()"],
    "bernoulli_mle(x)": ["x.mean() * 0.5 + 0.25", "x.min()", "x.sum()"],
    "binomial_log_likelihood(k, n, theta)": ["bernoulli_log_likelihood(k, theta)"],
    "binomial_mle(k, n)": ["k.mean() / n * 0.5 + 0.25", "k.mean()", "k.mean() * n", "k[0] / n"],
    "parameter_counts(V)": ["V, V", "2 * V, 2**V"],
    "NB_XGivenY(X, y)": ["np.array([X[y == c].mean(0) * 0.5 + 0.25 for c in (1, 2)])"],
    "NB_YPrior(y)": ["(y == 1).mean() * 0.5 + 0.25", "y.mean()"],
    "NB_Classify(D, p, X)": ["abs(X[:, None] - D).sum(2).argmin(1) + 1"],
    "train_test_error(X, y, XTest, yTest)": ["(y == 2).mean(), (yTest == 2).mean()"],
    "learning_curve(X, y, XTest, yTest, sizes)": [
        "np.transpose([train_test_error(X, y, XTest, yTest)] * len(sizes))"
    ],
    "top_words(D, vocabulary, y, k)": ["highest(D.sum(0), vocabulary, k)"],
    "top_words_by_ratio(D, vocabulary, y, k)": ["top_words(D, vocabulary, y, k)"],
}
JUNK = {
    signature.partition("(")[0]: (assignment, signature, answers)
    for assignment, junk in [(HW1, IN_HW1), (HW2, IN_HW2)]
    for signature, answers in junk.items()
}


@pytest.mark.parametrize("assignment", [HW1, HW2], ids=["hw1", "hw2"])
def test_every_function_with_points_has_junk(assignment):
    questions = loaded(assignment).suite.config.questions
    assert {name for q in questions if q.points for name in q.names} <= JUNK.keys()


@pytest.mark.parametrize("function", JUNK)
def test_junk_earns_less_than_any_near_miss(function):
    assignment, signature, answers = JUNK[function]
    grader, suite = Grader(loaded(assignment), sandbox()), loaded(assignment).suite
    least = min(m.keeps for m in suite.mistakes if m.function == function and m.keeps)
    points = sum(suite.points[check.id] for check in suite.checks if function in check.functions)
    id = suite.config.question_of(function).id
    names = runpy.run_path(str(assignment / "solution.py"))
    for answer in answers:
        exec(f"def {signature}: return {answer}", names)
        student = InProcess(grader, grader.assignment.answers.local({function: names[function]}))
        (question,) = grader.score(student, [id], brief=True)
        share = 1 - (question.max_score - question.score) / points
        assert round(share, 4) < least, answer


def test_argmax_without_adding_one_keeps_three_quarters():
    code = "def NB_Classify(D, p, X): return log_joint(D, p, X).argmax(axis=1)"
    question = score(code, HW2, ["3.5"])["3.5"]
    assert question["mistakes"] == ["labels-0-and-1"]
    assert (question["score"], question["max_score"]) == (6, 8)


def test_the_share_is_of_the_mistakes_own_function():
    code = "def top_words_by_ratio(D, words, y, k): return highest(D[y - 1] - D[2 - y], words, k)"
    question = score(code, HW2, ["3.8"])["3.8"]
    assert question["mistakes"] == ["difference-for-ratio"]
    assert question["score"] == 2.5 + 0.5 * 2.5
