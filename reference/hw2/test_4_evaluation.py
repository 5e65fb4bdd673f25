"""Problem 3: errors, learning curves, word lists, and every check on the data file."""

from functools import cache

import data
import numpy as np
import pytest
import solution
from hypothesis import given, settings
from strategies import (
    curves,
    edge_splits,
    has_ties,
    label_pairs,
    long_rankings,
    long_splits,
    rankings,
    rare_rankings,
    splits,
    thin_curves,
    thin_rankings,
    tied_rankings,
)

from grader import check, expect

# The slice of the data that the statement promises, which scalar loops in Octave finish easily.
TRAINING, TEST, WORDS = 40, 20, 60
SIZES = [15, TRAINING]


@cache
def slice_of(path):
    """The top left corner of the corpus. Should a document tie there, it has fewer words."""
    corpus = data.read(path)
    XTrain, yTrain = corpus.XTrain[:TRAINING, :WORDS].toarray(), corpus.yTrain[:TRAINING]
    XTest, yTest = corpus.XTest[:TEST, :WORDS].toarray(), corpus.yTest[:TEST]
    if len(yTrain) < TRAINING or len(set(yTrain[: SIZES[0]])) < 2:
        raise ValueError(
            f"{path} needs {TRAINING} training rows, with both classes in the first {SIZES[0]}."
        )
    for V in range(WORDS, 1, -1):
        if not any(has_ties(XTrain[:m, :V], yTrain[:m], XTest[:, :V]) for m in SIZES):
            return (XTrain[:, :V], yTrain, XTest[:, :V], yTest), corpus.vocabulary[:V]
    raise ValueError(f"The first {WORDS} words of {path} do not tell its classes apart.")


@pytest.fixture
def data_split(data_file):
    return slice_of(data_file)[0]


@pytest.fixture
def data_model(data_split):
    """D, p and XTest. They are fixed here, so that they never come from a student's functions."""
    XTrain, yTrain, XTest, _ = data_split
    return solution.NB_XGivenY(XTrain, yTrain), solution.NB_YPrior(yTrain), XTest


@pytest.fixture
def data_words(data_file, data_model):
    return data_model[0], slice_of(data_file)[1]


@check("3.3")
def test_estimates_on_the_data(student, reference, data_split):
    """The estimates on a slice of the data"""
    XTrain, yTrain, _, _ = data_split
    expect(student.NB_XGivenY(XTrain, yTrain), reference.NB_XGivenY(XTrain, yTrain))


@check("3.4")
def test_prior_on_the_data(student, reference, data_split):
    """The prior on a slice of the data"""
    _, yTrain, _, _ = data_split
    expect(student.NB_YPrior(yTrain), reference.NB_YPrior(yTrain))


@check("3.5", hidden=True)
def test_labels_on_the_data(student, reference, data_model):
    """The labels on a slice of the data"""
    expect(student.NB_Classify(*data_model), reference.NB_Classify(*data_model))


@check("ClassificationError", public=True)
@settings(max_examples=25)
@given(pair=label_pairs)
def test_error(student, reference, pair):
    """The share of labels that differ"""
    expect(student.ClassificationError(*pair), reference.ClassificationError(*pair), atol=1e-12)


@check("3.6", weight=5, public=True)
@settings(max_examples=52)
@given(split=splits)
def test_errors(student, reference, split):
    """Both errors on small corpora"""
    expect(student.train_test_error(*split), reference.train_test_error(*split), atol=1e-12)


@check("3.6", public=True)
@settings(max_examples=3)
@given(split=long_splits)
def test_errors_for_long_vocabularies(student, reference, split):
    """Documents with hundreds of unseen words"""
    expect(student.train_test_error(*split), reference.train_test_error(*split), atol=1e-12)


@check("3.6", public=True)
@settings(max_examples=10)
@given(split=edge_splits())
def test_errors_on_one_class(student, reference, split):
    """A test set whose documents are all of one class"""
    expect(student.train_test_error(*split), reference.train_test_error(*split), atol=1e-12)


@check("3.6")
def test_errors_on_the_data(student, reference, data_split):
    """Both errors on a slice of the data"""
    got = student.train_test_error(*data_split)
    expect(got, reference.train_test_error(*data_split), atol=1e-12)


@check("3.7", weight=6, public=True)
@settings(max_examples=46)
@given(curve=curves())
def test_curves(student, reference, curve):
    """Both curves on small corpora"""
    expect(student.learning_curve(*curve), reference.learning_curve(*curve), atol=1e-12)


@check("3.7", public=True)
@settings(max_examples=3)
@given(split=long_splits)
def test_curves_for_long_vocabularies(student, reference, split):
    """Documents with hundreds of unseen words"""
    got = student.learning_curve(*split, [4, 5])
    expect(got, reference.learning_curve(*split, [4, 5]), atol=1e-12)


@check("3.7", public=True)
@settings(max_examples=8)
@given(curve=thin_curves)
def test_curves_of_one_point(student, reference, curve):
    """A single entry in sizes"""
    expect(student.learning_curve(*curve), reference.learning_curve(*curve), atol=1e-12)


@check("3.7", weight=2)
def test_curves_on_the_data(student, reference, data_split):
    """Both curves on a slice of the data"""
    got = student.learning_curve(*data_split, SIZES)
    expect(got, reference.learning_curve(*data_split, SIZES), atol=1e-12)


def expect_ranking(got, expected, rank_of):
    """Compare two word lists, letting a word stand in for another of the same rank."""
    assert len(set(got)) == len(got), "A word is listed twice. Words that tie each get a place."
    if list(map(rank_of.get, got)) != list(map(rank_of.get, expected)):
        expect(got, expected, why="Words that tie may come in any order.")


def twins(vocabulary):
    """Ranks under which only the first and the last word tie."""
    return {word: place % (len(vocabulary) - 1) for place, word in enumerate(vocabulary)}


def ranks(vocabulary, scores):
    """Each word's rank, shared by words whose scores are equal but for rounding."""
    return dict(zip(vocabulary, np.sum(scores[:, None] < scores * (1 - 1e-9), axis=1), strict=True))


@check("3.8", weight=5, public=True)
@settings(max_examples=30)
@given(ranking=rankings())
def test_likeliest_words(student, reference, ranking):
    """The likeliest words of short vocabularies"""
    expect(student.top_words(*ranking), reference.top_words(*ranking))


@check("3.8", public=True)
@settings(max_examples=4)
@given(ranking=long_rankings)
def test_likeliest_of_many_words(student, reference, ranking):
    """The likeliest of hundreds of words"""
    expect(student.top_words(*ranking), reference.top_words(*ranking))


@check("3.8", public=True)
@settings(max_examples=8)
@given(ranking=thin_rankings)
def test_likeliest_word(student, reference, ranking):
    """The one likeliest word"""
    expect(student.top_words(*ranking), reference.top_words(*ranking))


@check("3.8", weight=2, public=True, ties=True)
@settings(max_examples=15)
@given(ranking=tied_rankings())
def test_likeliest_words_with_ties(student, reference, ranking):
    """The likeliest words, where some tie"""
    expect_ranking(student.top_words(*ranking), reference.top_words(*ranking), twins(ranking[1]))


@check("3.8", ties=True)
@pytest.mark.parametrize("y", [1, 2])
def test_likeliest_words_on_the_data(student, reference, data_words, y):
    """The five likeliest words in a slice of the data"""
    D, vocabulary = data_words
    ranking = D, vocabulary, y, min(5, len(vocabulary))
    got, expected = student.top_words(*ranking), reference.top_words(*ranking)
    expect_ranking(got, expected, ranks(vocabulary, D[y - 1]))


@check("3.8", weight=4, public=True)
@settings(max_examples=30)
@given(ranking=rankings())
def test_telling_words(student, reference, ranking):
    """The words with the highest ratios in short vocabularies"""
    expect(student.top_words_by_ratio(*ranking), reference.top_words_by_ratio(*ranking))


@check("3.8", public=True)
@settings(max_examples=4)
@given(ranking=long_rankings)
def test_most_telling_of_many_words(student, reference, ranking):
    """The highest ratios among hundreds of words, some very rare"""
    expect(student.top_words_by_ratio(*ranking), reference.top_words_by_ratio(*ranking))


@check("3.8", public=True)
@settings(max_examples=8)
@given(ranking=thin_rankings)
def test_most_telling_word(student, reference, ranking):
    """The one word with the highest ratio"""
    expect(student.top_words_by_ratio(*ranking), reference.top_words_by_ratio(*ranking))


@check("3.8", public=True)
@settings(max_examples=6)
@given(ranking=rare_rankings)
def test_telling_words_that_are_rare(student, reference, ranking):
    """The highest ratios, where a word's probabilities are near 1e-12"""
    expect(student.top_words_by_ratio(*ranking), reference.top_words_by_ratio(*ranking))


@check("3.8", weight=2, public=True, ties=True)
@settings(max_examples=15)
@given(ranking=tied_rankings())
def test_telling_words_with_ties(student, reference, ranking):
    """The highest ratios, where some tie"""
    got, expected = student.top_words_by_ratio(*ranking), reference.top_words_by_ratio(*ranking)
    expect_ranking(got, expected, twins(ranking[1]))


@check("3.8", ties=True)
@pytest.mark.parametrize("y", [1, 2])
def test_telling_words_on_the_data(student, reference, data_words, y):
    """The five highest ratios in a slice of the data"""
    D, vocabulary = data_words
    ranking = D, vocabulary, y, min(5, len(vocabulary))
    got, expected = student.top_words_by_ratio(*ranking), reference.top_words_by_ratio(*ranking)
    expect_ranking(got, expected, ranks(vocabulary, D[0] / D[1]))
