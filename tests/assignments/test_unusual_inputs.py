"""Answers that are right but for one kind of input lose little."""

import pytest
from classroom import HW1, HW2, failed, score

# For each: its question, and code to add to the reference.
IN_HW1 = {
    "slope-from-the-correlation": (
        "2.1b",
        """
def fit_line(x, y):
    u, v = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
    slope = np.mean(u * v) * y.std() / x.std()
    return slope, np.mean(y - slope * x)
""",
    ),
    "slope-padded": (
        "2.1b",
        """
def fit_line(x, y):
    u = x - x.mean()
    slope = u @ y / (u @ u + 1e-12)
    return slope, np.mean(y - slope * x)
""",
    ),
    "variance-padded": (
        "2.1c",
        """
right = gaussian_log_likelihood
def gaussian_log_likelihood(x, y, a, b, sigma):
    return right(x, y, a, b, np.sqrt(sigma**2 + 1e-12))
""",
    ),
    "normal-equations-padded": (
        "2.1e",
        """
def least_squares(X, y):
    return ridge(X, y, 1e-12)
""",
    ),
    "ridge-scales-its-columns": (
        "2.2a",
        """
def ridge(X, y, lam):
    s = np.linalg.norm(X, axis=0)
    return np.linalg.solve((X / s).T @ (X / s) + np.diag(lam / s**2), y @ X / s) / s
""",
    ),
    "sign-by-division": (
        "2.2b",
        """
def lasso_orthonormal(X, y, lam):
    z = y @ X
    return z / abs(z) * np.maximum(abs(z) - lam / 2, 0)
""",
    ),
    "weights-divided-by-the-break": (
        "3.1",
        """
right = step_network
def step_network(breaks, levels):
    W1, w2 = right(breaks, levels)
    return W1 / abs(W1[:, :1]), w2
""",
    ),
    "hidden-layer-squeezed": (
        "3.2.2",
        """
def network_output(W1, w2, X, hidden, output):
    H = UNITS[hidden](with_bias(X) @ W1.T).squeeze()
    return UNITS[output](with_bias(H) @ w2)
""",
    ),
    "mean-of-each-label": (
        "3.3.1",
        """
def cross_entropy(t, y):
    ones, zeros = np.log(y[t == 1]), np.log(1 - y[t == 0])
    return -len(ones) * ones.mean() - len(zeros) * zeros.mean()

def noisy_cross_entropy(t, y, eps):
    return -np.log(abs(1 - t - (eps + y - 2 * eps * y))).sum()
""",
    ),
    "gradient-normalised": (
        "4.1b",
        """
def logistic_gradient_ascent(X, y, step, iterations):
    A, w = with_bias(X), np.zeros(X.shape[1] + 1)
    for _ in range(iterations):
        g = (y - expit(A @ w)) @ A
        w += step * np.linalg.norm(g) * (g / np.linalg.norm(g))
    return w
""",
    ),
    "stops-when-the-gradient-is-small": (
        "4.1b",
        """
def logistic_gradient_ascent(X, y, step, iterations):
    A, w = with_bias(X), np.zeros(X.shape[1] + 1)
    for _ in range(iterations):
        if np.linalg.norm(g := (y - expit(A @ w)) @ A) < 1e-3:
            break
        w += step * g
    return w
""",
    ),
    "penalty-has-a-floor": (
        "2.2a",
        """
right = ridge
def ridge(X, y, lam):
    return right(X, y, max(lam, 1e-10))
""",
    ),
    "small-weights-dropped": (
        "2.2b",
        """
right = lasso_orthonormal
def lasso_orthonormal(X, y, lam):
    return right(X, y, lam) * (abs(right(X, y, lam)) > 1e-5)
""",
    ),
    "gains-rounded": (
        "1.2.4",
        """
def tree_classify(X, y, XTest):
    labels, varying = np.full(len(XTest), round(y.mean())), np.flatnonzero(np.ptp(X, axis=0))
    if np.ptp(y) and len(varying):
        j = max(varying, key=lambda j: round(information_gain(count_table(X[:, j], y)), 2))
        for value in np.intersect1d(X[:, j], XTest[:, j]):
            train, test = X[:, j] == value, XTest[:, j] == value
            labels[test] = tree_classify(X[train], y[train], XTest[test])
    return labels
""",
    ),
    "test-rows-squeezed": (
        "4.3",
        """
right = gnb_classify
def gnb_classify(XTrain, yTrain, XTest, shared):
    return right(XTrain, yTrain, XTest.squeeze(), shared)
""",
    ),
    "theta-clipped": (
        "4.4",
        """
right = nb_to_logistic
def nb_to_logistic(prior, theta):
    return right(prior, theta.clip(1e-6, 1 - 1e-6))
""",
    ),
}
IN_HW2 = {
    "evidence-clipped": (
        "1.1",
        """
def bayes_posterior(p_a, if_a, if_not_a):
    return p_a * if_a / max(p_a * if_a + (1 - p_a) * if_not_a, 1e-12)
""",
    ),
    "row-sum-padded": (
        "1.2c",
        """
def conditional_expectation(P, a):
    return P[a] @ np.arange(P.shape[1]) / (P[a].sum() + 1e-12)
""",
    ),
    "both-values-assumed": (
        "2.2",
        """
def bernoulli_mle(x):
    zeros, ones = np.unique(x, return_counts=True)[1]
    return ones / (zeros + ones)
""",
    ),
    "estimate-clipped": (
        "2.4",
        """
def binomial_mle(k, n):
    return np.clip(k.mean() / n, 1e-9, 1 - 1e-9)
""",
    ),
    "class-squeezed": (
        "3.3",
        """
def NB_XGivenY(X, y):
    seen = [X[y == c].squeeze().sum(axis=0) for c in (1, 2)]
    return np.array([(seen[c - 1] + 0.001) / (sum(y == c) + 0.901) for c in (1, 2)])
""",
    ),
    "scores-squeezed": (
        "3.5",
        """
def NB_Classify(D, p, X):
    return log_joint(D, p, X).squeeze().argmax(axis=1) + 1
""",
    ),
    "second-size-assumed": (
        "3.7",
        """
right = learning_curve
def learning_curve(XTrain, yTrain, XTest, yTest, sizes):
    assert sizes[0] < sizes[1]
    return right(XTrain, yTrain, XTest, yTest, sizes)
""",
    ),
    "denominator-padded": (
        "3.8",
        """
def top_words_by_ratio(D, vocabulary, y, k):
    return highest(D[y - 1] / (1e-12 + D[2 - y]), vocabulary, k)
""",
    ),
    "denominator-clipped": (
        "3.8",
        """
def top_words_by_ratio(D, vocabulary, y, k):
    return highest(D[y - 1] / D[2 - y].clip(1e-10), vocabulary, k)
""",
    ),
}
NEARLY_RIGHT = {
    name: (assignment, *answer)
    for assignment, answers in [(HW1, IN_HW1), (HW2, IN_HW2)]
    for name, answer in answers.items()
}


@pytest.mark.parametrize("name", NEARLY_RIGHT)
def test_an_unusual_input_costs_at_most_an_eighth_of_one_question(name):
    assignment, id, code = NEARLY_RIGHT[name]
    result = score(code, assignment)
    assert failed(result) == {id}
    assert 7 / 8 <= result[id]["score"] / result[id]["max_score"] < 1
