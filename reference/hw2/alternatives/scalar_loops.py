"""A right solution in scalar loops, with no NumPy. Its ties go to class 2 and to the later word."""

import math


def bayes_posterior(p_a, p_b_given_a, p_b_given_not_a):
    odds = p_a / (1 - p_a) * p_b_given_a / p_b_given_not_a
    return odds / (1 + odds)


def is_independent(P):
    for a in range(len(P)):
        for b in range(len(P[0])):
            p_b = sum(row[b] for row in P)
            if abs(P[a][b] / sum(P[a]) - p_b) > 1e-6:
                return False
    return True


def is_conditionally_independent(P):
    A, B, C = (range(size) for size in P.shape)
    for c in C:
        p_c = sum(P[a, b, c] for a in A for b in B)
        for a in A:
            for b in B:
                p_ac, p_bc = sum(P[a, j, c] for j in B), sum(P[i, b, c] for i in A)
                if abs(P[a, b, c] * p_c - p_ac * p_bc) >= 0.001:
                    return 0
    return 1


def conditional_expectation(P, a):
    total = 0
    for b, chance in enumerate(P[a]):
        total += b * chance
    return total / sum(P[a])


def bernoulli_log_likelihood(x, theta):
    total = 0
    for one in x:
        total += math.log(theta if one else 1 - theta)
    return total


def bernoulli_mle(x):
    mean = 0
    for seen, one in enumerate(x, start=1):
        mean += (one - mean) / seen
    return mean


def binomial_log_likelihood(k, n, theta):
    total = 0
    for successes in k:
        for i in range(int(successes)):
            total += math.log((n - i) / (i + 1))
        total += successes * math.log(theta) + (n - successes) * math.log(1 - theta)
    return total


def binomial_mle(k, n):
    return sum(successes / n for successes in k) / len(k)


def parameter_counts(V):
    # By the chain rule, a word has a parameter for each setting of the words before it.
    return [V, sum(2**before for before in range(V))]


def logProd(x):
    total = 0
    for term in x:
        total += term
    return total


def NB_XGivenY(XTrain, yTrain):
    D = [[], []]
    for label in (1, 2):
        for w in range(len(XTrain[0])):
            alpha, beta = 1.001, 1.9
            for i in range(len(yTrain)):
                if yTrain[i] == label and XTrain[i][w] == 1:
                    alpha += 1
                elif yTrain[i] == label:
                    beta += 1
            D[label - 1].append((alpha - 1) / (alpha + beta - 2))
    return D


def NB_YPrior(yTrain):
    return 2 - sum(yTrain) / len(yTrain)


def NB_Classify(D, p, X):
    yHat = []
    for document in X:
        first, second = [math.log2(p)], [math.log2(1 - p)]
        for w, present in enumerate(document):
            first.append(math.log2(D[0][w] if present else 1 - D[0][w]))
            second.append(math.log2(D[1][w] if present else 1 - D[1][w]))
        yHat.append(1 if logProd(first) > logProd(second) else 2)
    return yHat


def ClassificationError(yHat, yTruth):
    wrong = 0
    for i in range(len(yTruth)):
        if yHat[i] != yTruth[i]:
            wrong += 1
    return wrong / len(yTruth)


def train_test_error(XTrain, yTrain, XTest, yTest):
    D, p = NB_XGivenY(XTrain, yTrain), NB_YPrior(yTrain)
    errors = []
    for X, y in ((XTrain, yTrain), (XTest, yTest)):
        yHat = NB_Classify(D, p, X)
        right = sum(1 for i in range(len(y)) if yHat[i] == y[i])
        errors.append(1 - right / len(y))
    return errors


def learning_curve(XTrain, yTrain, XTest, yTest, sizes):
    train, test = [], []
    for m in sizes:
        D, p = NB_XGivenY(XTrain[:m], yTrain[:m]), NB_YPrior(yTrain[:m])
        train.append(ClassificationError(NB_Classify(D, p, XTrain[:m]), yTrain[:m]))
        test.append(ClassificationError(NB_Classify(D, p, XTest), yTest))
    return train, test


def pick(scores, vocabulary, k):
    left, words = list(range(len(vocabulary))), []
    for _ in range(k):
        best = left[0]
        for w in left:
            if scores[w] >= scores[best]:
                best = w
        left.remove(best)
        words.append(vocabulary[best])
    return words


def top_words(D, vocabulary, y, k):
    return pick(D[y - 1], vocabulary, k)


def top_words_by_ratio(D, vocabulary, y, k):
    scores = [math.log(D[y - 1][w]) - math.log(D[2 - y][w]) for w in range(len(vocabulary))]
    return pick(scores, vocabulary, k)
