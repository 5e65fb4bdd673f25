"""Known mistakes in measuring errors and listing words."""

import numpy as np
import solution
from solution import highest

from grader import mistake


@mistake("ClassificationError")
def agreement_measured(yHat, yTruth):
    """This is the share of labels that agree. The error is the share that differ."""
    return np.mean(np.ravel(yHat) == np.ravel(yTruth))


@mistake("ClassificationError")
def differences_counted(yHat, yTruth):
    """This is the number of labels that differ, not their share."""
    return np.sum(np.ravel(yHat) != np.ravel(yTruth))


@mistake("ClassificationError")
def one_direction_only(yHat, yTruth):
    """Only mistakes in one direction count. Either class can be taken for the other."""
    return np.mean(np.ravel(yHat) > np.ravel(yTruth))


@one_direction_only.variant
def _(yHat, yTruth):
    return np.mean(np.ravel(yHat) < np.ravel(yTruth))


@mistake("ClassificationError")
def differences_cancel(yHat, yTruth):
    """Mistakes in opposite directions cancel each other out."""
    return np.mean(np.ravel(yHat) - np.ravel(yTruth))


@differences_cancel.variant
def _(yHat, yTruth):
    return abs(np.mean(np.ravel(yHat) - np.ravel(yTruth)))


def error(D, p, X, y):
    return solution.ClassificationError(solution.NB_Classify(D, p, X), y)


@mistake("train_test_error", keeps=0.75)
def errors_swapped(*split):
    """The two errors are in the wrong order. The training error comes first."""
    return solution.train_test_error(*split)[::-1]


@mistake("train_test_error", keeps=0.75)
def accuracy_reported(*split):
    """These are accuracies. The question asks for errors."""
    train, test = solution.train_test_error(*split)
    return 1 - train, 1 - test


def error_of_every_pair(D, p, X, y):
    return np.mean(solution.NB_Classify(D, p, X)[:, None] != y)


@mistake("train_test_error", keeps=0.75)
def labels_broadcast(XTrain, yTrain, XTest, yTest):
    """These are the errors of every prediction against every label, as when a column is compared
    with a row. ClassificationError takes either shape."""
    D, p = solution.NB_XGivenY(XTrain, yTrain), solution.NB_YPrior(yTrain)
    return error_of_every_pair(D, p, XTrain, yTrain), error_of_every_pair(D, p, XTest, yTest)


@mistake("train_test_error", keeps=0.75)
def errors_in_percent(*split):
    """These are percentages. An error here is a share, from 0 to 1."""
    train, test = solution.train_test_error(*split)
    return 100 * train, 100 * test


@mistake("train_test_error", keeps=0.5)
def errors_counted(XTrain, yTrain, XTest, yTest):
    """These are numbers of wrong labels. An error here is a share, from 0 to 1."""
    train, test = solution.train_test_error(XTrain, yTrain, XTest, yTest)
    return train * len(yTrain), test * len(yTest)


@mistake("train_test_error", keeps=0.75)
def divided_by_the_training_size(XTrain, yTrain, XTest, yTest):
    """This test error is the test set's wrong labels as a share of the training set's size."""
    train, test = solution.train_test_error(XTrain, yTrain, XTest, yTest)
    return train, test * len(yTest) / len(yTrain)


@mistake("train_test_error", keeps=0.5)
def retrained_on_the_test_set(XTrain, yTrain, XTest, yTest):
    """This is the test error of a classifier that learned from the test set. It should learn from
    the training set alone."""
    train, _ = solution.train_test_error(XTrain, yTrain, XTest, yTest)
    return train, solution.train_test_error(XTest, yTest, XTest, yTest)[0]


@mistake("train_test_error", keeps=0.5)
def trained_on_both_sets(XTrain, yTrain, XTest, yTest):
    """These are the errors of a classifier that learned from the test documents too. They must stay
    unseen."""
    X, y = np.vstack([XTrain, XTest]), np.concatenate([yTrain, yTest])
    D, p = solution.NB_XGivenY(X, y), solution.NB_YPrior(y)
    return error(D, p, XTrain, yTrain), error(D, p, XTest, yTest)


@mistake("train_test_error", keeps=0.5)
def prior_from_the_test_labels(XTrain, yTrain, XTest, yTest):
    """These are the errors that a prior from the test labels gives. Those labels are only for
    scoring."""
    D, p = solution.NB_XGivenY(XTrain, yTrain), solution.NB_YPrior(yTest)
    return error(D, p, XTrain, yTrain), error(D, p, XTest, yTest)


@prior_from_the_test_labels.variant
def _(XTrain, yTrain, XTest, yTest):
    train, _ = solution.train_test_error(XTrain, yTrain, XTest, yTest)
    D, p = solution.NB_XGivenY(XTrain, yTrain), solution.NB_YPrior(yTest)
    return train, error(D, p, XTest, yTest)


def curves(errors):
    return tuple(np.transpose(errors))


@mistake("learning_curve", keeps=0.75)
def curves_swapped(*arguments):
    """The two curves are in the wrong order. The training errors come first."""
    return solution.learning_curve(*arguments)[::-1]


@mistake("learning_curve", keeps=0.75)
def a_pair_for_each_size(*arguments):
    """This is a pair of errors for each size. Return two vectors: training errors, test errors."""
    return list(zip(*solution.learning_curve(*arguments), strict=True))


@mistake("learning_curve", keeps=0.75)
def curve_labels_broadcast(XTrain, yTrain, XTest, yTest, sizes):
    """These are the errors of every prediction against every label, as when a column is compared
    with a row. ClassificationError takes either shape."""
    return curves([labels_broadcast(XTrain[:m], yTrain[:m], XTest, yTest) for m in sizes])


@mistake("learning_curve", keeps=0.5)
def sizes_of_the_plot(XTrain, yTrain, XTest, yTest, sizes):
    """These are the curves for the sizes of the write-up's plot, 100 to 580. The last argument
    gives the sizes."""
    return solution.learning_curve(XTrain, yTrain, XTest, yTest, range(100, 581, 30))


@mistake("learning_curve")
def sizes_ignored(XTrain, yTrain, XTest, yTest, sizes):
    """Every point equals that of the whole training set. Each should use only its first m rows."""
    return solution.learning_curve(XTrain, yTrain, XTest, yTest, [len(yTrain)] * len(sizes))


@mistake("learning_curve", keeps=0.75)
def size_off_by_one(XTrain, yTrain, XTest, yTest, sizes):
    """These are the errors after training on one document too few or too many."""
    return solution.learning_curve(XTrain, yTrain, XTest, yTest, [m - 1 for m in sizes])


@size_off_by_one.variant
def _(XTrain, yTrain, XTest, yTest, sizes):
    return solution.learning_curve(XTrain, yTrain, XTest, yTest, [m + 1 for m in sizes])


@size_off_by_one.variant
def _(XTrain, yTrain, XTest, yTest, sizes):
    return solution.learning_curve(XTrain[1:], yTrain[1:], XTest, yTest, [m - 1 for m in sizes])


@mistake("learning_curve", keeps=0.5)
def scored_on_all_training_rows(XTrain, yTrain, XTest, yTest, sizes):
    """These training errors are those of the whole training set. Each should cover only its own m
    rows."""
    _, train = solution.learning_curve(XTrain, yTrain, XTrain, yTrain, sizes)
    return train, solution.learning_curve(XTrain, yTrain, XTest, yTest, sizes)[1]


@mistake("learning_curve", keeps=0.5)
def both_sets_cut(XTrain, yTrain, XTest, yTest, sizes):
    """These test errors are those of the first m test documents. Every point should use them
    all."""
    split = XTrain, yTrain, XTest, yTest
    return curves([solution.train_test_error(*(part[:m] for part in split)) for m in sizes])


@mistake("learning_curve", keeps=0.5)
def prior_from_all_training_rows(XTrain, yTrain, XTest, yTest, sizes):
    """These are the errors that a prior from all the training labels gives. It too should use only
    the first m."""
    p = solution.NB_YPrior(yTrain)
    errors = []
    for m in sizes:
        D = solution.NB_XGivenY(XTrain[:m], yTrain[:m])
        errors.append((error(D, p, XTrain[:m], yTrain[:m]), error(D, p, XTest, yTest)))
    return curves(errors)


@mistake("learning_curve", keeps=0.5)
def last_rows_used(XTrain, yTrain, XTest, yTest, sizes):
    """These are the errors after training on the last m documents. The question asks for the first
    m."""
    return solution.learning_curve(XTrain[::-1], yTrain[::-1], XTest, yTest, sizes)


@mistake("top_words", keeps=0.75)
def least_likely_words(D, vocabulary, y, k):
    """These are the least likely words. Sorting puts the smallest first unless told otherwise."""
    return highest(-D[y - 1], vocabulary, k)


@mistake("top_words", keeps=0.75)
def likeliest_word_last(*ranking):
    """These are the right words in reverse. The best comes first."""
    return solution.top_words(*ranking)[::-1]


@mistake("top_words", keeps=0.5)
def words_not_ranked(D, vocabulary, y, k):
    """These are the right words, but not in order of probability."""
    return sorted(solution.top_words(D, vocabulary, y, k), key=vocabulary.index)


def partly_sorted(scores, vocabulary, k, reverse=False):
    places = np.argpartition(scores, -k)[::-1] if reverse else np.argpartition(-scores, k - 1)
    return [vocabulary[w] for w in places[:k]]


for reverse in (False, True):
    words_not_ranked.variant(
        lambda D, vocabulary, y, k, r=reverse: partly_sorted(D[y - 1], vocabulary, k, r)
    )


@mistake("top_words", keeps=0.75)
def words_of_the_other_class(D, vocabulary, y, k):
    """These are the other class's words. The first row of D is class 1."""
    return solution.top_words(D, vocabulary, 3 - y, k)


@mistake("top_words", keeps=0.5)
def class_ignored(D, vocabulary, y, k):
    """These are the words of the same class, whichever class is asked for."""
    return solution.top_words(D, vocabulary, 1, k)


@class_ignored.variant
def _(D, vocabulary, y, k):
    return solution.top_words(D, vocabulary, 2, k)


@mistake("top_words", keeps=0.5)
def always_five_words(D, vocabulary, y, k):
    """This lists five words whatever k is."""
    return solution.top_words(D, vocabulary, y, 5)


@mistake("top_words", keeps=0.5)
def positions_for_words(D, vocabulary, y, k):
    """These are positions in the vocabulary. Return the words themselves."""
    return np.argsort(-D[y - 1])[:k]


@positions_for_words.variant
def _(D, vocabulary, y, k):
    return np.argsort(-D[y - 1])[:k] + 1


def found_by_value(scores, vocabulary, k, order=1):
    word_with = dict(zip(scores[::order], vocabulary[::order], strict=True))
    return [word_with[score] for score in sorted(scores, reverse=True)[:k]]


@mistake("top_words", keeps=0.75)
def tied_word_repeated(D, vocabulary, y, k):
    """Where two words tie, one is listed twice, as when a word is looked up by its probability."""
    return found_by_value(D[y - 1], vocabulary, k)


@tied_word_repeated.variant
def _(D, vocabulary, y, k):
    return found_by_value(D[y - 1], vocabulary, k, order=-1)


@mistake("top_words_by_ratio", keeps=0.75)
def tied_ratio_repeated(D, vocabulary, y, k):
    """Where two words tie, one is listed twice, as when a word is looked up by its ratio."""
    return found_by_value(D[y - 1] / D[2 - y], vocabulary, k)


@tied_ratio_repeated.variant
def _(D, vocabulary, y, k):
    return found_by_value(D[y - 1] / D[2 - y], vocabulary, k, order=-1)


@mistake("top_words_by_ratio", keeps=0.75)
def ratio_upside_down(D, vocabulary, y, k):
    """These words favour the other class, as if the ratio were upside down or sorted the wrong
    way."""
    return solution.top_words_by_ratio(D, vocabulary, 3 - y, k)


@mistake("top_words_by_ratio", keeps=0.75)
def highest_ratio_last(*ranking):
    """These are the right words in reverse. The best comes first."""
    return solution.top_words_by_ratio(*ranking)[::-1]


@mistake("top_words_by_ratio", keeps=0.5)
def ratios_not_ranked(D, vocabulary, y, k, reverse=False):
    """These are the right words, but not in order. A partial sort, such as argpartition, leaves
    them so."""
    return partly_sorted(D[y - 1] / D[2 - y], vocabulary, k, reverse)


@ratios_not_ranked.variant
def _(*ranking):
    return ratios_not_ranked(*ranking, True)


@mistake("top_words_by_ratio", keeps=0.75)
def ratio_padded(D, vocabulary, y, k, padding=1e-6):
    """Rare words rank too low, as when a small constant is added to the denominator. No entry of D
    is 0, so no guard is needed."""
    return highest(D[y - 1] / (D[2 - y] + padding), vocabulary, k)


for padding in (1e-12, 1e-9, 1e-8, 1e-5):
    ratio_padded.variant(lambda *ranking, padding=padding: ratio_padded(*ranking, padding))


@mistake("top_words_by_ratio", keeps=0.5)
def difference_for_ratio(D, vocabulary, y, k):
    """This is the ranking by the difference between two probabilities, not by their ratio."""
    return highest(D[y - 1] - D[2 - y], vocabulary, k)


@mistake("top_words_by_ratio")
def other_class_ignored(*ranking):
    """These are the words most likely in class y. The other class should have a say too."""
    return solution.top_words(*ranking)


@mistake("top_words_by_ratio", keeps=0.5)
def ratio_for_one_class_only(D, vocabulary, y, k):
    """These words favour the same class, whichever class is asked for."""
    return solution.top_words_by_ratio(D, vocabulary, 1, k)


@ratio_for_one_class_only.variant
def _(D, vocabulary, y, k):
    return solution.top_words_by_ratio(D, vocabulary, 2, k)


@mistake("top_words_by_ratio", keeps=0.5)
def ratio_of_logs(D, vocabulary, y, k):
    """This is the ranking by a ratio of logs, which is not the log of the ratio."""
    return highest(np.log(D[y - 1]) / np.log(D[2 - y]), vocabulary, k)


@ratio_of_logs.variant
def _(D, vocabulary, y, k):
    return highest(np.log(D[2 - y]) / np.log(D[y - 1]), vocabulary, k)
