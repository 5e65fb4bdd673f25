"""Section 4: logistic regression and Naive Bayes."""

import itertools

import numpy as np
import pytest
from classifier_strategies import (
    ascents,
    bernoulli_models,
    distant_classes,
    edge_ascents,
    edge_classes,
    edge_models,
    edge_rules,
    gaussian_classes,
    linear_rules,
    many_features,
    overlapping_classes,
    thin_classes,
)
from hypothesis import given, settings

from grader import check, expect


@check("4.1a", weight=4, public=True)
@settings(max_examples=26)
@given(data=overlapping_classes())
def test_irls(student, reference, data):
    """The maximum-likelihood weights on small samples"""
    expect(student.logistic_irls(*data), reference.logistic_irls(*data), rtol=1e-4, atol=1e-4)


@check("4.1a", weight=2, public=True)
@settings(max_examples=4)
@given(data=overlapping_classes(barely=True))
def test_irls_converges(student, reference, data):
    """The maximum-likelihood weights where the classes barely overlap"""
    expect(student.logistic_irls(*data), reference.logistic_irls(*data), rtol=1e-4, atol=1e-4)


@check("4.1a", weight=2)
@settings(max_examples=4)
@given(data=overlapping_classes(barely=True))
def test_irls_heads_the_right_way(student, reference, data):
    """The weights point roughly the way of the maximum"""
    got, best = student.logistic_irls(*data), reference.logistic_irls(*data)
    assert got @ best > 0.95 * np.linalg.norm(got) * np.linalg.norm(best), (
        "Even if they were scaled, your weights would be far from the most likely ones."
    )


@check("4.1a", public=True)
@settings(max_examples=6)
@given(data=overlapping_classes(thin=True))
def test_irls_on_one_feature(student, reference, data):
    """The maximum-likelihood weights for a single feature"""
    expect(student.logistic_irls(*data), reference.logistic_irls(*data), rtol=1e-4, atol=1e-4)


@check("4.1a", public=True)
@pytest.mark.parametrize("kind", ["no bias", "no weights"])
@settings(max_examples=3)
@given(cases=edge_classes())
def test_irls_with_weights_of_zero(student, reference, cases, kind):
    """Samples on which the bias, or every weight, is exactly zero"""
    data = cases[kind]
    expect(student.logistic_irls(*data), reference.logistic_irls(*data), rtol=1e-4, atol=1e-4)


@check("4.1b", weight=2, public=True)
@settings(max_examples=14)
@given(run=ascents(iterations=[1]))
def test_first_update(student, reference, run):
    """The first update"""
    expected = reference.logistic_gradient_ascent(*run)
    expect(student.logistic_gradient_ascent(*run), expected, atol=1e-9)


@check("4.1b", weight=4, public=True)
@settings(max_examples=28)
@given(run=ascents(iterations=[2, 2, 3, 5]))
def test_a_few_updates(student, reference, run):
    """A few updates"""
    expected = reference.logistic_gradient_ascent(*run)
    expect(student.logistic_gradient_ascent(*run), expected, atol=1e-9)


@check("4.1b", weight=2, public=True)
@settings(max_examples=6)
@given(run=ascents(iterations=[120, 150], large=True))
def test_many_updates(student, reference, run):
    """Many short updates"""
    expected = reference.logistic_gradient_ascent(*run)
    expect(student.logistic_gradient_ascent(*run), expected, atol=1e-9)


@check("4.1b", public=True)
@settings(max_examples=6)
@given(run=ascents(iterations=[1, 2, 3], thin=True))
def test_updates_on_one_feature(student, reference, run):
    """Updates with a single feature"""
    expected = reference.logistic_gradient_ascent(*run)
    expect(student.logistic_gradient_ascent(*run), expected, atol=1e-9)


@check("4.1b", public=True)
@pytest.mark.parametrize("kind", ["no update", "one label", "no gradient", "converging"])
@settings(max_examples=4)
@given(cases=edge_ascents())
def test_updates_at_the_edges(student, reference, cases, kind):
    """No update at all, labels that are all the same, and a gradient of zero or close to it"""
    run = cases[kind]
    expected = reference.logistic_gradient_ascent(*run)
    expect(student.logistic_gradient_ascent(*run), expected, atol=1e-9)


@check("4.2", weight=6, public=True)
@settings(max_examples=42)
@given(rule=linear_rules(on_boundary=False))
def test_predictions(student, reference, rule):
    """The more probable label"""
    expect(student.logistic_predict(*rule), reference.logistic_predict(*rule))


@check("4.2", ties=True)
@settings(max_examples=20)
@given(rule=edge_rules())
def test_predictions_on_the_boundary(student, reference, rule):
    """Rows on the boundary get a label too, and so do those of a model with weights of zero"""
    w, X = rule
    got = student.logistic_predict(w, X)
    free = (w[0] + X @ w[1:] == 0) & (got == 1)
    expected = np.where(free, 1, reference.logistic_predict(w, X))
    expect(got, expected, why="Either label will do where both are equally probable.")


@check("4.2", public=True)
@settings(max_examples=12)
@given(rule=linear_rules(on_boundary=False, thin=True))
def test_thin_predictions(student, reference, rule):
    """A single feature or row"""
    expect(student.logistic_predict(*rule), reference.logistic_predict(*rule))


@check("4.3", weight=3, public=True)
@settings(max_examples=50)
@given(data=gaussian_classes(shared=False))
def test_separate_variances(student, reference, data):
    """Labels near the boundary, with a variance for each class"""
    expect(student.gnb_classify(*data), reference.gnb_classify(*data))


@check("4.3", weight=3, public=True)
@settings(max_examples=50)
@given(data=gaussian_classes(shared=True))
def test_shared_variance(student, reference, data):
    """Labels near the boundary, with a shared variance"""
    expect(student.gnb_classify(*data), reference.gnb_classify(*data))


@check("4.3", public=True)
@settings(max_examples=12)
@given(data=distant_classes())
def test_distant_classes(student, reference, data):
    """Classes that lie far apart"""
    expect(student.gnb_classify(*data), reference.gnb_classify(*data))


@check("4.3", public=True)
@settings(max_examples=4)
@given(data=many_features())
def test_many_features(student, reference, data):
    """Hundreds of features"""
    expect(student.gnb_classify(*data), reference.gnb_classify(*data))


@check("4.3", public=True)
@settings(max_examples=14)
@given(data=thin_classes())
def test_thin_classes(student, reference, data):
    """A single feature or test row"""
    expect(student.gnb_classify(*data), reference.gnb_classify(*data))


@check("4.4", weight=3, public=True)
@settings(max_examples=26)
@given(model=bernoulli_models())
def test_logistic_form(student, reference, model):
    """The weights for a few features"""
    expect(student.nb_to_logistic(*model), reference.nb_to_logistic(*model), atol=1e-9)


@check("4.4", public=True)
@settings(max_examples=3)
@given(model=bernoulli_models(large=True))
def test_logistic_form_of_many_features(student, reference, model):
    """The weights for thousands of features"""
    expect(student.nb_to_logistic(*model), reference.nb_to_logistic(*model), atol=1e-9)


@check("4.4", weight=2)
@settings(max_examples=15)
@given(model=bernoulli_models())
def test_weights_give_the_posterior(student, model):
    """The weights reproduce the Naive Bayes posterior"""
    prior, theta = model
    w = student.nb_to_logistic(prior, theta)
    X = np.array(list(itertools.product([0, 1], repeat=theta.shape[1])))
    joint = np.where(X[:, None], theta, 1 - theta).prod(axis=2) * [1 - prior, prior]
    why = "Compared below: the exponent, bias + weighted sum, for x = 0...00, 0...01, and so on."
    expect(w[0] + X @ w[1:], np.log(joint[:, 0] / joint[:, 1]), atol=1e-7, why=why)


@check("4.4", weight=2)
@settings(max_examples=15)
@given(model=bernoulli_models())
def test_logistic_form_but_for_the_bias(student, reference, model):
    """The weights of the features, leaving the bias aside"""
    got, expected = student.nb_to_logistic(*model), reference.nb_to_logistic(*model)
    expect(got[1:], expected[1:], atol=1e-9, why="Compared below: the weights after the bias.")


@check("4.4", public=True)
@settings(max_examples=5)
@given(model=bernoulli_models(thin=True))
def test_logistic_form_of_one_feature(student, reference, model):
    """The weights for a single feature"""
    expect(student.nb_to_logistic(*model), reference.nb_to_logistic(*model), atol=1e-9)


@check("4.4", public=True)
@pytest.mark.parametrize("kind", ["low", "high", "prior"])
@settings(max_examples=4)
@given(cases=edge_models())
def test_logistic_form_at_the_edges(student, reference, cases, kind):
    """Probabilities close to 0 or 1, and a feature that tells nothing"""
    model = cases[kind]
    expect(student.nb_to_logistic(*model), reference.nb_to_logistic(*model), atol=1e-9)
