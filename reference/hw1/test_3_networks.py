"""Section 3: networks and their error functions."""

import numpy as np
from hypothesis import given, settings
from network_strategies import (
    UNIT_PAIRS,
    edge_predictions,
    edge_steps,
    flip_rates,
    many_predictions,
    networks,
    predictions,
    step_functions,
    weights,
)

from grader import check, expect

WITH_THRESHOLDS = [pair for pair in UNIT_PAIRS if "threshold" in pair]
WITH_LOGISTIC = [pair for pair in UNIT_PAIRS if "logistic" in pair]
WITHOUT_LOGISTIC = [pair for pair in UNIT_PAIRS if "logistic" not in pair]
NATS = 1e-6  # lets a small constant inside the log pass, where it does no harm


def require_network(W1, w2):
    assert W1.shape[1] == 2, f"W1 needs 2 columns, a bias and a weight. It has {W1.shape[1]}."
    assert len(w2) == len(W1) + 1, (
        f"w2 needs {len(W1) + 1} entries, a bias and one for each row of W1. It has {len(w2)}."
    )


def require_steps(student, breaks, levels, xs):
    """The student's network has the step function's value at each of xs."""
    W1, w2 = student.step_network(breaks, levels)
    require_network(W1, w2)
    biases, slopes = W1.T
    for x, level in zip(xs, levels[np.searchsorted(breaks, xs, side="right")], strict=True):
        # Weights such as (-1, 1 / break) are right, though rounding may leave them short of zero.
        exact, lenient = (
            w2[0] + w2[1:] @ (biases + slopes * x >= -slack * np.abs(biases))
            for slack in (0, 1e-15)
        )
        assert min(abs(exact - level), abs(lenient - level)) < 1e-7, (
            f"At x = {x:.10g} your network gives {exact:.10g}, and the step function {level:g}."
        )


# Running the network in a public check would give away 3.2.2.
@check("3.1", weight=0, public=True, any_size=True)
@settings(max_examples=10)
@given(steps=step_functions(most_breaks=4))
def test_form_of_the_network(student, steps):
    """W1 and w2 fit together (try the network itself with your network_output)"""
    require_network(*student.step_network(*steps))


@check("3.1", weight=4, any_size=True)
@settings(max_examples=25)
@given(steps=step_functions(most_breaks=4))
def test_between_the_breaks(student, steps):
    """The network has the right level between the breaks"""
    breaks, levels = steps
    xs = [breaks[0] - 1, *(breaks[:-1] + breaks[1:]) / 2, breaks[-1] + 1]
    require_steps(student, breaks, levels, xs)


@check("3.1", weight=4, any_size=True)
@settings(max_examples=25)
@given(steps=step_functions(most_breaks=3) | step_functions(most_breaks=12))
def test_at_the_breaks(student, steps):
    """The network steps exactly at each break, and nowhere else"""
    breaks, levels = steps
    require_steps(student, breaks, levels, [*breaks, *breaks - 1e-6, *breaks + 1e-6, -1e6, 1e6])


@check("3.1", any_size=True)
@settings(max_examples=6)
@given(steps=step_functions(most_breaks=1, thin=True))
def test_single_break(student, steps):
    """A function with a single break"""
    breaks, levels = steps
    require_steps(student, breaks, levels, [*breaks - 1, *breaks, *breaks + 1])


@check("3.1", any_size=True)
@settings(max_examples=6)
@given(steps=edge_steps())
def test_steps_at_the_edges(student, steps):
    """A break at zero, and a break with the same level on both sides"""
    breaks, levels = steps
    require_steps(student, breaks, levels, [*breaks - 1e-3, *breaks, *breaks + 1e-3])


@check("3.2.2", weight=3, public=True)
@settings(max_examples=60)
@given(network=networks(kinds=WITH_LOGISTIC))
def test_logistic_units(student, reference, network):
    """Networks with logistic units"""
    expect(student.network_output(*network), reference.network_output(*network), atol=1e-9)


@check("3.2.2", weight=2, public=True)
@settings(max_examples=45)
@given(network=networks(kinds=WITHOUT_LOGISTIC))
def test_linear_and_threshold_units(student, reference, network):
    """Networks of linear and threshold units"""
    expect(student.network_output(*network), reference.network_output(*network), atol=1e-9)


@check("3.2.2", weight=2, public=True)
@settings(max_examples=40)
@given(network=networks(kinds=WITH_THRESHOLDS, at_zero=True))
def test_thresholds_at_zero(student, reference, network):
    """Threshold units whose input is exactly zero"""
    expect(student.network_output(*network), reference.network_output(*network), atol=1e-9)


@check("3.2.2", public=True)
@settings(max_examples=18)
@given(network=networks(kinds=UNIT_PAIRS, thin=True))
def test_thin_networks(student, reference, network):
    """A single input, hidden unit or row of X"""
    expect(student.network_output(*network), reference.network_output(*network), atol=1e-9)


@check("3.2.4", weight=3, public=True)
@settings(max_examples=30)
@given(layers=weights())
def test_collapse(student, reference, layers):
    """The weights of the single unit"""
    expect(student.collapse_linear(*layers), reference.collapse_linear(*layers), atol=1e-9)


@check("3.2.4", weight=2)
@settings(max_examples=10)
@given(layers=weights(most=8))
def test_collapse_keeps_the_outputs(student, reference, layers):
    """The single unit gives the network's outputs"""
    w = student.collapse_linear(*layers)
    X = np.eye(len(w), len(w) - 1, k=-1)
    why = "Compared below: the outputs where all inputs are 0, then where each in turn is 1."
    expected = reference.network_output(*layers, X, "linear", "linear")
    expect(w[0] + X @ w[1:], expected, atol=1e-9, why=why)


@check("3.2.4", weight=2)
@settings(max_examples=15)
@given(layers=weights())
def test_collapse_but_for_the_bias(student, reference, layers):
    """The weights of the inputs, leaving the bias aside"""
    got, expected = student.collapse_linear(*layers), reference.collapse_linear(*layers)
    expect(got[1:], expected[1:], atol=1e-9, why="Compared below: the weights after the bias.")


@check("3.2.4", public=True)
@settings(max_examples=10)
@given(layers=weights(thin=True))
def test_collapse_of_thin_networks(student, reference, layers):
    """A single input or hidden unit"""
    expect(student.collapse_linear(*layers), reference.collapse_linear(*layers), atol=1e-9)


@check("3.3.1", weight=3, public=True)
@settings(max_examples=32)
@given(sample=predictions())
def test_cross_entropy(student, reference, sample):
    """The cross-entropy of a few examples"""
    expect(student.cross_entropy(*sample), reference.cross_entropy(*sample), atol=NATS)


@check("3.3.1", weight=2, public=True)
@settings(max_examples=3)
@given(sample=many_predictions())
def test_cross_entropy_of_a_large_sample(student, reference, sample):
    """The cross-entropy of thousands of examples"""
    expect(student.cross_entropy(*sample), reference.cross_entropy(*sample))


@check("3.3.1", weight=2)
@settings(max_examples=15)
@given(sample=predictions(n=2))
def test_cross_entropy_is_a_log_loss(student, reference, sample):
    """Up to a positive factor, the error is right"""
    t, y = sample
    guess = np.full(len(t), 0.5)
    unit = student.cross_entropy(t, guess)
    assert unit > 0, "The error of guessing 0.5 for every example should be above zero."
    why = "Compared below: the error, divided by that of guessing 0.5 for every example."
    expected = reference.cross_entropy(t, y) / reference.cross_entropy(t, guess)
    expect(student.cross_entropy(t, y) / unit, expected, atol=NATS, why=why)


@check("3.3.1", public=True)
@settings(max_examples=8)
@given(sample=edge_predictions())
def test_cross_entropy_of_equal_labels(student, reference, sample):
    """The cross-entropy where all the labels are the same"""
    expect(student.cross_entropy(*sample), reference.cross_entropy(*sample), atol=NATS)


@check("3.3.2", weight=4, public=True)
@settings(max_examples=32)
@given(sample=predictions(), eps=flip_rates)
def test_noisy_labels(student, reference, sample, eps):
    """The error on a few noisy labels"""
    expected = reference.noisy_cross_entropy(*sample, eps)
    expect(student.noisy_cross_entropy(*sample, eps), expected, atol=NATS)


# Too few to underflow, which 3.3.1 has charged for already.
@check("3.3.2", weight=2, public=True)
@settings(max_examples=5)
@given(sample=predictions(n=100), eps=flip_rates)
def test_many_noisy_labels(student, reference, sample, eps):
    """The error on a hundred noisy labels"""
    expected = reference.noisy_cross_entropy(*sample, eps)
    expect(student.noisy_cross_entropy(*sample, eps), expected, atol=NATS)


@check("3.3.2")
@settings(max_examples=15)
@given(sample=predictions())
def test_noise_at_its_extremes(student, reference, sample):
    """Labels that are never flipped, and labels that always are"""
    t, y = sample
    expect(student.noisy_cross_entropy(t, y, 0.0), reference.cross_entropy(t, y), atol=NATS)
    expect(student.noisy_cross_entropy(t, y, 1.0), reference.cross_entropy(1 - t, y), atol=NATS)


@check("3.3.2", public=True)
@settings(max_examples=8)
@given(sample=edge_predictions(), eps=flip_rates)
def test_noise_at_the_edges(student, reference, sample, eps):
    """Labels that are all the same, and labels that are flipped half the time"""
    for rate in (eps, 0.5):
        expected = reference.noisy_cross_entropy(*sample, rate)
        expect(student.noisy_cross_entropy(*sample, rate), expected, atol=NATS)
