"""Problem 1: independence and Bayes' theorem."""

import numpy as np
import pytest
from hypothesis import given, settings
from strategies import (
    conditions,
    exact_pair_tables,
    exact_triple_tables,
    pair_tables,
    probabilities,
    rare_conditions,
    rare_events,
    triple_tables,
)

from grader import check, expect

# Indexed by [likes tartan, is hard-working, attends CMU].
TARTAN = np.array([[[0.15, 0.05], [0.125, 0.1]], [[0.15, 0.1], [0.125, 0.2]]])


@check("1.1", weight=5, public=True)
@settings(max_examples=45)
@given(p_a=probabilities, if_a=probabilities, if_not_a=probabilities)
def test_posterior(student, reference, p_a, if_a, if_not_a):
    """The posterior for everyday probabilities"""
    got = student.bayes_posterior(p_a, if_a, if_not_a)
    expect(got, reference.bayes_posterior(p_a, if_a, if_not_a))


@check("1.1", public=True)
@settings(max_examples=10)
@given(events=rare_events)
def test_posterior_of_rare_events(student, reference, events):
    """The posterior when A and B are both rare"""
    expect(student.bayes_posterior(*events), reference.bayes_posterior(*events))


@check("1.1", weight=2)
@settings(max_examples=20)
@given(p_a=probabilities, p_b=probabilities)
def test_evidence_moves_the_prior(student, p_a, p_b):
    """Evidence for A raises its probability, and irrelevant evidence leaves it alone"""
    why = "B is as likely with A as without it, so it says nothing about A."
    expect(student.bayes_posterior(p_a, p_b, p_b), p_a, why=why)
    assert p_a < student.bayes_posterior(p_a, p_b, p_b / 2) < 1, (
        "B is likelier with A than without it, so it makes A likelier, though not certain."
    )


@check("1.2a", weight=4, public=True)
@settings(max_examples=90)
@given(P=pair_tables)
def test_independence(student, reference, P):
    """The verdict on tables of several sizes"""
    expect(student.is_independent(P), reference.is_independent(P))


@check("1.2a", weight=2)
@settings(max_examples=30)
@given(P=exact_pair_tables)
def test_independence_is_symmetric(student, reference, P):
    """Swapping A and B, or reordering their values, keeps the verdict"""
    verdict = reference.is_independent(P)
    for table in (P, P.T, P[::-1, ::-1]):
        expect(student.is_independent(table), verdict)


@check("1.2a", weight=2)
@pytest.mark.parametrize(
    ("P", "verdict"),
    [
        (TARTAN.sum(axis=2), False),
        (TARTAN.sum(axis=1), False),
        (TARTAN.sum(axis=0), False),
        (TARTAN[:, :, 0] / 0.55, True),
        (TARTAN[:, :, 1] / 0.45, True),
    ],
)
def test_tartan_independence(student, P, verdict):
    """Pairs of variables from the tartan table"""
    expect(student.is_independent(P), verdict)


@check("1.2a", weight=0, public=True)
def test_tartan_independence_has_a_verdict(student):
    """The tartan table gets a verdict (which one is right is checked when graded)"""
    assert student.is_independent(TARTAN.sum(axis=2)) in (True, False), "Return true or false."


@check("1.2b", weight=4, public=True)
@settings(max_examples=80)
@given(P=triple_tables)
def test_conditional_independence(student, reference, P):
    """The verdict on tables of several sizes"""
    expect(student.is_conditionally_independent(P), reference.is_conditionally_independent(P))


@check("1.2b", weight=2)
@settings(max_examples=30)
@given(P=exact_triple_tables)
def test_conditional_independence_is_symmetric(student, reference, P):
    """Swapping A and B, or reordering the values, keeps the verdict"""
    verdict = reference.is_conditionally_independent(P)
    for table in (P, P.transpose(1, 0, 2), P[::-1, ::-1, ::-1]):
        expect(student.is_conditionally_independent(table), verdict)


@check("1.2b", weight=2)
@pytest.mark.parametrize(
    ("P", "verdict"),
    [(TARTAN, True), (TARTAN.transpose(0, 2, 1), False), (TARTAN.transpose(1, 2, 0), False)],
)
def test_tartan_conditional_independence(student, P, verdict):
    """The tartan table, given each of its variables in turn"""
    expect(student.is_conditionally_independent(P), verdict)


@check("1.2b", weight=0, public=True)
def test_tartan_conditional_independence_has_a_verdict(student):
    """The tartan table gets a verdict (which one is right is checked when graded)"""
    assert student.is_conditionally_independent(TARTAN) in (True, False), "Return true or false."


@check("1.2c", weight=5, public=True)
@settings(max_examples=45)
@given(condition=conditions)
def test_expectation(student, reference, condition):
    """The expectation on tables of several sizes"""
    got = student.conditional_expectation(*condition)
    expect(got, reference.conditional_expectation(*condition))


@check("1.2c")
@settings(max_examples=20)
@given(condition=conditions)
def test_expectation_of_a_certainty(student, condition):
    """Where A = a leaves B one possible value, that value is the expectation"""
    P, a = condition
    b = int(P[a].argmax())
    certain = P.copy()
    certain[a] = 0
    certain[a, b] = P[a].sum().round(10)
    certain[a - 1] = P[a - 1].sum() / P.shape[1]  # so that every value of B stays possible
    expect(student.conditional_expectation(certain, a), float(b), atol=1e-12)


@check("1.2c", public=True)
@settings(max_examples=5)
@given(condition=rare_conditions)
def test_expectation_given_a_rare_value(student, reference, condition):
    """The expectation where A = a is very rare"""
    expected = reference.conditional_expectation(*condition)
    expect(student.conditional_expectation(*condition), expected)


@check("1.2c")
@pytest.mark.parametrize(("hard_working", "answer"), [(1, 6 / 11), (0, 1 / 3)])
def test_tartan_expectation(student, hard_working, answer):
    """E(CMU | hard-working) in the tartan table"""
    expect(student.conditional_expectation(TARTAN.sum(axis=0).round(10), hard_working), answer)


@check("1.2c", weight=0, public=True)
def test_tartan_expectation_is_in_range(student):
    """The tartan table gets a possible answer (its value is checked when graded)"""
    answer = student.conditional_expectation(TARTAN.sum(axis=0), 1)
    assert 0 <= answer <= 1, "B is 0 or 1 here, so its expectation lies between them."
