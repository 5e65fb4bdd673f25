"""Known mistakes in networks and their error functions."""

import numpy as np
import solution
from solution import UNITS, with_bias

from grader import mistake


@mistake("step_network", keeps=0.5)
def levels_as_weights(breaks, levels):
    """The output weights are the levels themselves, but several units are on at once."""
    return solution.step_network(breaks, levels)[0], levels


@mistake("step_network", keeps=0.75)
def steps_at_minus_the_breaks(breaks, levels):
    """This network steps at minus each break. At which x does each unit's input reach zero?"""
    return solution.step_network(-breaks, levels)


@mistake("step_network", keeps=0.75)
def hidden_bias_last(breaks, levels):
    """The columns of W1 are in the wrong order. The bias comes first."""
    W1, w2 = solution.step_network(breaks, levels)
    return W1[:, ::-1], w2


@mistake("step_network", keeps=0.75)
def hidden_units_as_columns(breaks, levels):
    """W1 is transposed. It should have a row for each hidden unit."""
    W1, w2 = solution.step_network(breaks, levels)
    return W1.T, w2


@mistake("step_network", keeps=0.5)
def first_level_forgotten(breaks, levels):
    """The jumps are right, but the network always starts from 0 below the first break."""
    return solution.step_network(breaks, levels - levels[0])


@mistake("step_network", keeps=0.75)
def jumps_the_wrong_way(breaks, levels):
    """The network steps down where the function steps up, and up where it steps down."""
    return solution.step_network(breaks, 2 * levels[0] - levels)


@mistake("step_network", keeps=0.75)
def break_keeps_the_old_level(breaks, levels):
    """Exactly at a break, this network still has the level before it."""
    W1, _ = solution.step_network(breaks, levels)
    return -W1, np.concatenate([levels[-1:], -np.diff(levels)])


def forward(W1, w2, X, hidden, output, **changed):
    units = UNITS | changed
    return units[output](with_bias(units[hidden](with_bias(X) @ W1.T)) @ w2)


@mistake("network_output", keeps=0.75)
def threshold_off_at_zero(*network):
    """These are the outputs if a threshold unit gives 0 at an input of exactly zero. It should give
    1."""
    return forward(*network, threshold=lambda z: 1.0 * (z > 0))


@mistake("network_output", keeps=0.75)
def threshold_gives_minus_one(*network):
    """These are the outputs if a threshold unit gives -1 when it is off. It should give 0."""
    return forward(*network, threshold=lambda z: np.where(z >= 0, 1.0, -1.0))


@threshold_gives_minus_one.variant
def _(*network):
    return forward(*network, threshold=np.sign)


@mistake("network_output", keeps=0.75)
def logistic_unit_falls(*network):
    """These are the outputs if a logistic unit falls as its input rises. Check the sign in its
    exponent."""
    return forward(*network, logistic=lambda z: UNITS["logistic"](-z))


@mistake("network_output", keeps=0.5)
def output_always_linear(W1, w2, X, hidden, output):
    """These are the outputs of a linear output unit, whatever kind is asked for."""
    return forward(W1, w2, X, hidden, "linear")


@mistake("network_output", keeps=0.5)
def one_kind_for_both_layers(W1, w2, X, hidden, output):
    """These are the outputs with the same kind of unit in both layers. Each has its own
    argument."""
    return forward(W1, w2, X, hidden, hidden)


@one_kind_for_both_layers.variant
def _(W1, w2, X, hidden, output):
    return forward(W1, w2, X, output, output)


@mistake("network_output", keeps=0.75)
def biases_taken_as_last(W1, w2, X, hidden, output):
    """These are the outputs with the last weight of each unit as its bias. The bias comes first."""
    return forward(np.roll(W1, 1, axis=1), np.roll(w2, 1), X, hidden, output)


@mistake("network_output", keeps=0.5)
def output_bias_left_out(W1, w2, X, hidden, output):
    """These are the outputs without the output unit's bias."""
    return forward(W1, np.r_[0, w2[1:]], X, hidden, output)


@mistake("network_output", keeps=0.5)
def hidden_biases_left_out(W1, w2, X, hidden, output):
    """These are the outputs without the hidden units' biases."""
    return forward(W1 * (np.arange(W1.shape[1]) > 0), w2, X, hidden, output)


@mistake("collapse_linear", keeps=0.5)
def collapse_drops_the_output_bias(W1, w2):
    """This bias is off by the output unit's own bias."""
    return w2[1:] @ W1


@mistake("collapse_linear", keeps=0.5)
def collapse_drops_the_hidden_biases(W1, w2):
    """This bias is the output unit's alone. The hidden units' biases reach the output too."""
    return np.r_[w2[0], w2[1:] @ W1[:, 1:]]


@mistake("collapse_linear", keeps=0.5)
def output_bias_added_everywhere(W1, w2):
    """The inputs' weights are each off by the output unit's bias, which multiplies no input."""
    return w2[1:] @ W1 + w2[0]


@mistake("collapse_linear", keeps=0.5)
def hidden_biases_not_weighted(W1, w2):
    """This is the bias that you get if the hidden biases reach the output without passing through
    its weights."""
    return np.r_[w2[0] + W1[:, 0].sum(), w2[1:] @ W1[:, 1:]]


@mistake("cross_entropy", keeps=0.75)
def cross_entropy_averaged(t, y):
    """This is the mean over the examples. The question asks for the error of all together."""
    return solution.cross_entropy(t, y) / len(t)


@mistake("cross_entropy", keeps=0.75)
def negative_cross_entropy(t, y):
    """The sign is wrong. This is the log likelihood, and an error is never below zero."""
    return -solution.cross_entropy(t, y)


@mistake("cross_entropy", keeps=0.75)
def cross_entropy_in_bits(t, y):
    """This is in bits. Outside section 1, logarithms are natural."""
    return solution.cross_entropy(t, y) / np.log(2)


@mistake("cross_entropy", keeps=0.5)
def label_0_costs_nothing(t, y):
    """Examples with label 0 add nothing to the error here, however badly they are predicted."""
    return -t @ np.log(y)


@mistake("cross_entropy", keeps=0.75)
def minus_on_the_first_term_only(t, y):
    """Examples with label 0 lower the error here, as if their term had the wrong sign."""
    return -t @ np.log(y) + (1 - t) @ np.log(1 - y)


@mistake("cross_entropy", keeps=0.75)
def probability_of_label_0(t, y):
    """This is the error if y is the probability of label 0. It is that of label 1."""
    return solution.cross_entropy(1 - t, y)


@mistake("cross_entropy", keeps=0.75)
def cross_entropy_underflows(t, y):
    """With thousands of examples the result is infinite, as when a product underflows to zero
    before its log is taken."""
    return -np.log(np.prod(np.where(t == 1, y, 1 - y)))


def padded_by(padding):
    return lambda t, y: -np.log(np.where(t == 1, y, 1 - y) + padding).sum()


@mistake("cross_entropy", keeps=0.75)
def probabilities_padded(t, y):
    """A confident mistake costs too little, as when y is clipped or a small constant is added
    inside the log. y is never 0 or 1, so no guard is needed."""
    return padded_by(1e-8)(t, y)


for padding in (1e-7, 1e-6, 1e-5):
    probabilities_padded.variant(padded_by(padding))
for floor in (1e-4, 1e-3):
    probabilities_padded.variant(
        lambda t, y, floor=floor: solution.cross_entropy(t, np.clip(y, floor, 1 - floor))
    )


@mistake("noisy_cross_entropy", keeps=0.5)
def noise_on_the_labels(t, y, eps):
    """This is the cross-entropy of smoothed labels, an average of two logs. How likely is each
    recorded label?"""
    return solution.cross_entropy(t * (1 - eps) + (1 - t) * eps, y)


@mistake("noisy_cross_entropy")
def noise_ignored(t, y, eps):
    """This is the plain cross-entropy: eps has no effect."""
    return solution.cross_entropy(t, y)


@mistake("noisy_cross_entropy", keeps=0.75)
def eps_as_the_chance_of_keeping(t, y, eps):
    """This is the error if eps is the probability that a label is kept. It is that of a flip."""
    return solution.noisy_cross_entropy(t, y, 1 - eps)


@mistake("noisy_cross_entropy", keeps=0.5)
def flipped_labels_left_out(t, y, eps):
    """This is what you get from only one of the two ways in which a label can come to be
    recorded."""
    return solution.cross_entropy(t, y) - len(t) * np.log(1 - eps)


@flipped_labels_left_out.variant
def _(t, y, eps):
    return solution.cross_entropy(t, y * (1 - eps))


@mistake("noisy_cross_entropy", keeps=0.75)
def noisy_error_averaged(t, y, eps):
    """This is the mean over the examples. The question asks for the error of all together."""
    return solution.noisy_cross_entropy(t, y, eps) / len(t)


@mistake("noisy_cross_entropy", keeps=0.75)
def negative_noisy_error(t, y, eps):
    """The sign is wrong. This is the log likelihood, and an error is never below zero."""
    return -solution.noisy_cross_entropy(t, y, eps)
