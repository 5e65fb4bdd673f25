"""Problem 3, up to the classifier. The checks on the data file are in test_4_evaluation.py."""

import numpy as np
import pytest
from hypothesis import given, settings
from strategies import (
    corpora,
    labels,
    large_corpora,
    log_vectors,
    long_models,
    models,
    rare_word_models,
    thin_corpora,
    thin_models,
    tied_models,
)

from grader import check, expect


@check("3.2")
@pytest.mark.parametrize("V", range(2, 51))
def test_naive_count(student, reference, V):
    """The count with the Naive Bayes assumption"""
    got, expected = student.parameter_counts(V), reference.parameter_counts(V)
    expect(got[0], expected[0])


@check("3.2", weight=2)
@pytest.mark.parametrize("V", range(2, 51))
def test_full_count(student, reference, V):
    """The count without the assumption"""
    got, expected = student.parameter_counts(V), reference.parameter_counts(V)
    expect(got[1], expected[1])


@check("3.2", weight=0, public=True)
def test_counts_are_whole_numbers(student):
    """Two whole numbers come back (their values are checked when graded)"""
    naive, full = student.parameter_counts(6)
    assert naive % 1 == full % 1 == 0, "A count of parameters is a whole number."


@check("logProd", public=True)
@settings(max_examples=20)
@given(x=log_vectors)
def test_log_product(student, reference, x):
    """The log of a product, even one too small to hold"""
    expect(student.logProd(x), reference.logProd(x), atol=1e-12)
    expect(student.logProd(x - 1000), reference.logProd(x - 1000))


@check("3.3", weight=3, public=True)
@settings(max_examples=65)
@given(corpus=corpora())
def test_estimates(student, reference, corpus):
    """The estimates on small corpora"""
    expect(student.NB_XGivenY(*corpus), reference.NB_XGivenY(*corpus))


@check("3.3", public=True)
@settings(max_examples=4)
@given(corpus=large_corpora)
def test_estimates_for_large_classes(student, reference, corpus):
    """Classes of hundreds of documents and more"""
    expect(student.NB_XGivenY(*corpus), reference.NB_XGivenY(*corpus))


@check("3.3", weight=2)
@settings(max_examples=25)
@given(corpus=corpora())
def test_estimates_follow_the_data(student, corpus):
    """Row order does not matter, swapped classes swap rows, and commoner words score higher"""
    X, y = corpus
    D = student.NB_XGivenY(X, y)
    why = "The same documents in another order give the same estimates."
    expect(student.NB_XGivenY(X[::-1], y[::-1]), D, why=why)
    why = "Swapping the two labels swaps the two rows of D."
    expect(student.NB_XGivenY(X, 3 - y), D[::-1], why=why)
    assert np.all((D >= 0) & (D <= 1)), "Every entry of D is a probability."
    seen = X[y == 1].sum(axis=0)
    assert np.all((D[0, :, None] > D[0])[seen[:, None] > seen]), (
        "A word that is in more documents of class 1 gets a higher estimate in the first row."
    )


@check("3.3", public=True)
@settings(max_examples=18)
@given(corpus=thin_corpora)
def test_estimates_on_thin_corpora(student, reference, corpus):
    """A class of a single document, or a vocabulary of a single word"""
    expect(student.NB_XGivenY(*corpus), reference.NB_XGivenY(*corpus))


@check("3.4", weight=4, public=True)
@settings(max_examples=45)
@given(y=labels())
def test_prior(student, reference, y):
    """The prior from a few labels"""
    expect(student.NB_YPrior(y), reference.NB_YPrior(y))


@check("3.4", public=True)
@settings(max_examples=4)
@given(y=large_corpora.map(lambda corpus: corpus[1]))
def test_prior_for_large_classes(student, reference, y):
    """Classes of hundreds of documents and more"""
    expect(student.NB_YPrior(y), reference.NB_YPrior(y))


@check("3.4", weight=2)
@settings(max_examples=20)
@given(y=labels())
def test_prior_follows_the_data(student, y):
    """Order does not matter, the two classes' priors sum to 1, and each label counts"""
    p = student.NB_YPrior(y)
    expect(student.NB_YPrior(np.roll(y, 1)), p, why="The order of the labels does not matter.")
    why = "Swapping the two labels gives the other class's probability."
    expect(student.NB_YPrior(3 - y), 1 - p, why=why)
    assert student.NB_YPrior(np.r_[y, 1]) != p, "One more document changes the estimate."


@check("3.5", weight=5, public=True)
@settings(max_examples=85)
@given(model=models())
def test_labels(student, reference, model):
    """The labels from small classifiers"""
    expect(student.NB_Classify(*model), reference.NB_Classify(*model))


@check("3.5", weight=4, public=True)
@settings(max_examples=4)
@given(model=long_models)
def test_labels_for_long_vocabularies(student, reference, model):
    """Close calls with a vocabulary of over a thousand words"""
    expect(student.NB_Classify(*model), reference.NB_Classify(*model))


@check("3.5", weight=2, public=True)
@settings(max_examples=10)
@given(model=rare_word_models())
def test_labels_for_rare_words(student, reference, model):
    """Words with very small probabilities"""
    expect(student.NB_Classify(*model), reference.NB_Classify(*model))


@check("3.5", weight=2)
@settings(max_examples=25)
@given(model=models())
def test_labels_are_symmetric(student, model):
    """The order of documents and words does not matter, and swapped classes swap the labels"""
    D, p, X = model
    yHat = student.NB_Classify(D, p, X)
    why = "The documents and the words are in reverse order, which changes no document's label."
    expect(student.NB_Classify(D[:, ::-1], p, X[::-1, ::-1]), yHat[::-1], why=why)
    why = "Swapping the two classes turns each 1 into a 2, and each 2 into a 1."
    expect(student.NB_Classify(D[::-1], round(1 - p, 10), X), 3 - yHat, why=why)


@check("3.5", public=True, ties=True)
@settings(max_examples=10)
@given(model=tied_models())
def test_ties_get_a_label(student, reference, model):
    """A tie gets one of the two labels"""
    yHat = student.NB_Classify(*model)
    assert np.isin(yHat, (1, 2)).all(), "Every document gets 1 or 2, even where the classes tie."
    X = model[2]
    tied = X[:, 0] == X[:, 1]
    why = "The first and last documents are ties, where either label is right."
    expect(yHat, np.where(tied, yHat, reference.NB_Classify(*model)), why=why)


@check("3.5", public=True)
@settings(max_examples=14)
@given(model=thin_models)
def test_labels_from_thin_models(student, reference, model):
    """A single document, or a vocabulary of a single word"""
    expect(student.NB_Classify(*model), reference.NB_Classify(*model))
