"""Problem 2: maximum likelihood.

A log likelihood can be close to zero, where sound methods differ by more than the relative
tolerance. Hence `atol`.
"""

import numpy as np
from hypothesis import given, settings
from strategies import (
    counts,
    edge_counts,
    edge_samples,
    extreme_probabilities,
    long_samples,
    many_counts,
    many_trials,
    probabilities,
    samples,
)

from grader import check, expect

FLIPS = np.array([0.0, 1, 1, 1, 1, 0, 1, 0, 1, 1])
COUNTS = np.array([4.0, 3.0])


@check("2.1", weight=4, public=True)
@settings(max_examples=38)
@given(x=samples, theta=probabilities)
def test_bernoulli_likelihood(student, reference, x, theta):
    """The log likelihood of short samples"""
    got = student.bernoulli_log_likelihood(x, theta)
    expect(got, reference.bernoulli_log_likelihood(x, theta), atol=1e-9)


@check("2.1", weight=3, public=True)
@settings(max_examples=4)
@given(x=long_samples, theta=probabilities)
def test_bernoulli_likelihood_of_long_samples(student, reference, x, theta):
    """Samples of thousands"""
    expect(student.bernoulli_log_likelihood(x, theta), reference.bernoulli_log_likelihood(x, theta))


@check("2.1", public=True)
@settings(max_examples=20)
@given(x=samples, theta=extreme_probabilities)
def test_bernoulli_likelihood_at_the_ends(student, reference, x, theta):
    """Theta close to 0 or 1"""
    got = student.bernoulli_log_likelihood(x, theta)
    expect(got, reference.bernoulli_log_likelihood(x, theta), atol=1e-9)


@check("2.1", public=True)
@settings(max_examples=10)
@given(x=edge_samples, theta=probabilities)
def test_bernoulli_likelihood_of_equal_values(student, reference, x, theta):
    """Samples whose values are all the same, or all but one"""
    expected = reference.bernoulli_log_likelihood(x, theta)
    expect(student.bernoulli_log_likelihood(x, theta), expected, atol=1e-9)


@check("2.1", weight=2)
@settings(max_examples=20)
@given(x=samples, theta=probabilities)
def test_bernoulli_likelihood_follows_the_data(student, x, theta):
    """Order does not matter, and a one suits a high theta better than a zero does"""
    with_one = student.bernoulli_log_likelihood(np.r_[x, 1], theta)
    reordered = student.bernoulli_log_likelihood(np.r_[1, x], theta)
    expect(reordered, with_one, why="The order of an iid sample does not matter.")
    with_zero = student.bernoulli_log_likelihood(np.r_[x, 0], theta)
    assert theta == 0.5 or np.sign(with_one - with_zero) == np.sign(theta - 0.5), (
        "Turning a zero into a one raises the likelihood above theta = 0.5, and lowers it below."
    )


@check("2.1")
def test_likelihood_of_the_ten_samples(student):
    """The ten samples of question 2.2"""
    expect(student.bernoulli_log_likelihood(FLIPS, 0.7), -6.108643, rtol=1e-6)


@check("2.2", weight=4, public=True)
@settings(max_examples=32)
@given(x=samples)
def test_bernoulli_estimate(student, reference, x):
    """The estimate from short samples"""
    expect(student.bernoulli_mle(x), reference.bernoulli_mle(x), atol=1e-12)


@check("2.2", weight=2, public=True)
@settings(max_examples=4)
@given(x=long_samples)
def test_bernoulli_estimate_from_long_samples(student, reference, x):
    """Samples of thousands"""
    expect(student.bernoulli_mle(x), reference.bernoulli_mle(x))


@check("2.2", public=True)
@settings(max_examples=12)
@given(x=edge_samples)
def test_bernoulli_estimate_from_equal_values(student, reference, x):
    """Samples whose values are all the same, or all but one"""
    expect(student.bernoulli_mle(x), reference.bernoulli_mle(x), atol=1e-12)


@check("2.2", weight=2)
@settings(max_examples=20)
@given(x=samples)
def test_bernoulli_estimate_follows_the_data(student, x):
    """Order does not matter, and a one raises the estimate"""
    with_one = student.bernoulli_mle(np.r_[x, 1])
    why = "The order of an iid sample does not matter."
    expect(student.bernoulli_mle(np.r_[1, x]), with_one, why=why)
    assert 0 <= student.bernoulli_mle(np.r_[x, 0]) < with_one <= 1, (
        "The estimate is a probability, and rises when a zero turns into a one."
    )


@check("2.2")
def test_estimate_from_the_ten_samples(student):
    """The ten samples of the question"""
    expect(student.bernoulli_mle(FLIPS), 0.7)


@check("2.3", weight=4, public=True)
@settings(max_examples=40)
@given(sample=counts(), theta=probabilities)
def test_binomial_likelihood(student, reference, sample, theta):
    """The log likelihood of a few small counts"""
    got = student.binomial_log_likelihood(*sample, theta)
    expect(got, reference.binomial_log_likelihood(*sample, theta), atol=1e-9)


@check("2.3", public=True)
@settings(max_examples=3)
@given(sample=many_counts, theta=probabilities)
def test_binomial_likelihood_of_many_counts(student, reference, sample, theta):
    """Over a thousand counts"""
    got = student.binomial_log_likelihood(*sample, theta)
    expect(got, reference.binomial_log_likelihood(*sample, theta))


@check("2.3", public=True)
@settings(max_examples=4)
@given(sample=many_trials)
def test_binomial_likelihood_of_many_trials(student, reference, sample):
    """Over a thousand trials"""
    expect(student.binomial_log_likelihood(*sample), reference.binomial_log_likelihood(*sample))


@check("2.3", public=True)
@settings(max_examples=15)
@given(sample=counts(), theta=extreme_probabilities)
def test_binomial_likelihood_at_the_ends(student, reference, sample, theta):
    """Theta close to 0 or 1"""
    got = student.binomial_log_likelihood(*sample, theta)
    expect(got, reference.binomial_log_likelihood(*sample, theta), atol=1e-9)


@check("2.3", public=True)
@settings(max_examples=10)
@given(sample=edge_counts, theta=probabilities)
def test_binomial_likelihood_of_extreme_counts(student, reference, sample, theta):
    """Counts of 0 and of n"""
    expected = reference.binomial_log_likelihood(*sample, theta)
    expect(student.binomial_log_likelihood(*sample, theta), expected, atol=1e-9)


@check("2.3")
@settings(max_examples=12)
@given(x=samples, theta=probabilities)
def test_one_trial_is_bernoulli(student, reference, x, theta):
    """With one trial, a binomial variable is a Bernoulli variable"""
    got = student.binomial_log_likelihood(x, 1, theta)
    expect(got, reference.binomial_log_likelihood(x, 1, theta), atol=1e-9)


@check("2.3")
def test_likelihood_of_the_two_counts(student):
    """The two counts of question 2.4"""
    expect(student.binomial_log_likelihood(COUNTS, 5, 0.7), -2.196620, rtol=1e-6)


@check("2.4", weight=4, public=True)
@settings(max_examples=38)
@given(sample=counts())
def test_binomial_estimate(student, reference, sample):
    """The estimate from a few small counts"""
    expect(student.binomial_mle(*sample), reference.binomial_mle(*sample), atol=1e-12)


@check("2.4", weight=2, public=True)
@settings(max_examples=4)
@given(sample=many_counts)
def test_binomial_estimate_from_many_counts(student, reference, sample):
    """Over a thousand counts"""
    expect(student.binomial_mle(*sample), reference.binomial_mle(*sample))


@check("2.4", public=True)
@settings(max_examples=10)
@given(sample=edge_counts)
def test_binomial_estimate_from_extreme_counts(student, reference, sample):
    """Counts of 0 and of n"""
    expect(student.binomial_mle(*sample), reference.binomial_mle(*sample), atol=1e-12)


@check("2.4", weight=2)
@settings(max_examples=20)
@given(sample=counts())
def test_binomial_estimate_follows_the_data(student, sample):
    """Order does not matter, and a success raises the estimate"""
    k, n = sample
    with_success = student.binomial_mle(np.r_[k, 2], n)
    why = "The order of an iid sample does not matter."
    expect(student.binomial_mle(np.r_[2, k], n), with_success, why=why)
    assert student.binomial_mle(np.r_[k, 1], n) < with_success, (
        "The estimate rises when a failure turns into a success."
    )


@check("2.4")
def test_estimate_from_the_two_counts(student):
    """The two counts of the question"""
    expect(student.binomial_mle(COUNTS, 5), 0.7)
