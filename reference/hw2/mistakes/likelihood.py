"""Known mistakes in problem 2."""

import math

import numpy as np
import scipy  # which loads `stats` only if it is used
import solution
from scipy import special

from grader import mistake


@mistake("bernoulli_log_likelihood", keeps=0.5)
def log_not_taken(x, theta):
    """This is the likelihood itself. The question asks for its log."""
    return np.exp(solution.bernoulli_log_likelihood(x, theta))


@mistake("bernoulli_log_likelihood", keeps=0.75)
def likelihood_underflows(x, theta):
    """With thousands of observations the result is minus infinity, as when a product underflows to
    0 before its log is taken."""
    return np.log(np.exp(solution.bernoulli_log_likelihood(x, theta)))


@likelihood_underflows.variant
def _(x, theta):
    return np.log(np.prod(np.where(x == 1, theta, 1 - theta)))


@mistake("bernoulli_log_likelihood", keeps=0.75)
def negative_log_likelihood(x, theta):
    """The sign is reversed. This is the loss that is minimised, not the log likelihood."""
    return -solution.bernoulli_log_likelihood(x, theta)


@mistake("bernoulli_log_likelihood", keeps=0.75)
def log_likelihood_averaged(x, theta):
    """This is an average for one observation. The question asks about the whole sample."""
    return solution.bernoulli_log_likelihood(x, theta) / len(x)


@mistake("bernoulli_log_likelihood", keeps=0.75)
def wrong_base_of_logarithm(x, theta):
    """This is the log likelihood in base 2 or 10. The question asks for the natural log."""
    return solution.bernoulli_log_likelihood(x, theta) / np.log(10)


@wrong_base_of_logarithm.variant
def _(x, theta):
    return solution.bernoulli_log_likelihood(x, theta) / np.log(2)


@mistake("bernoulli_log_likelihood", keeps=0.5)
def zeros_left_out(x, theta):
    """This is the log likelihood of the ones alone. The zeros of the sample are observations
    too."""
    return x.sum() * np.log(theta)


@mistake("bernoulli_log_likelihood", keeps=0.75)
def ones_and_zeros_swapped(x, theta):
    """This is what you get if the ones and zeros change places. Theta is the probability of a
    one."""
    return solution.bernoulli_log_likelihood(1 - x, theta)


@mistake("bernoulli_log_likelihood", keeps=0.5)
def log_of_summed_probabilities(x, theta):
    """This is the log of a sum. The probabilities of independent observations do not add."""
    return np.log(np.where(x == 1, theta, 1 - theta).sum())


@mistake("bernoulli_log_likelihood", keeps=0.5)
def coefficient_for_a_sequence(x, theta):
    """This is the probability of getting so many ones in any order. The sample has one order."""
    return scipy.stats.binom.logpmf(x.sum(), len(x), theta)


def padded_by(padding):
    return lambda x, theta: np.log(np.where(x == 1, theta, 1 - theta) + padding).sum()


@mistake("bernoulli_log_likelihood", keeps=0.75)
def theta_padded(x, theta):
    """The result is off near 0 and 1, as with a small constant inside the logs. Theta is never 0 or
    1, so no guard is needed."""
    return padded_by(1e-10)(x, theta)


for padding in (1e-9, 1e-8, 1e-7, 1e-6, 1e-5):
    theta_padded.variant(padded_by(padding))


@mistake("bernoulli_log_likelihood", keeps=0.75)
def theta_clipped(x, theta):
    """Near 0 and 1, this is the result for a clipped theta. No guard is needed."""
    return solution.bernoulli_log_likelihood(x, np.clip(theta, 1e-5, 1 - 1e-5))


@mistake("bernoulli_mle")
def ones_counted(x):
    """This is the number of ones. Theta is a probability."""
    return x.sum()


@mistake("bernoulli_mle", keeps=0.75)
def estimate_for_a_zero(x):
    """This estimates the probability of a zero. Theta is the probability of a one."""
    return 1 - x.mean()


@mistake("bernoulli_mle", keeps=0.5)
def estimate_smoothed(x):
    """This is the estimate with imaginary observations added, as by a prior. The MLE uses the
    sample alone."""
    return (x.sum() + 1) / (len(x) + 2)


@estimate_smoothed.variant
def _(x):
    return (x.sum() + 0.001) / (len(x) + 0.901)


@mistake("bernoulli_mle")
def integer_division(x):
    """The estimate is rounded down to a whole number, as integer division does."""
    return x.sum() // len(x)


@mistake("bernoulli_mle", keeps=0.5)
def sample_size_assumed(x):
    """This is right only for ten observations. A sample can have any length."""
    return x.sum() / 10


@mistake("bernoulli_mle", keeps=0.75)
def estimate_from_a_grid(x):
    """This is the estimate to a few decimal places, as rounding or a grid of values gives. The
    question asks for it exactly."""
    return round(x.mean(), 2)


@estimate_from_a_grid.variant
def _(x):
    return round(x.mean(), 3)


@estimate_from_a_grid.variant
def _(x):
    return round(x.mean(), 4)


def successes_and_failures(k, n, theta):
    return np.sum(k * np.log(theta) + (n - k) * np.log(1 - theta))


def log_coefficients(k, n):
    return special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1)


@mistake("binomial_log_likelihood", keeps=0.5)
def coefficient_left_out(k, n, theta):
    """This is what you get without the binomial coefficients. They do not move the maximum, but
    they are part of the likelihood."""
    return successes_and_failures(k, n, theta)


@mistake("binomial_log_likelihood", keeps=0.5)
def coefficient_not_logged(k, n, theta):
    """This is what you get if the binomial coefficients themselves are added to terms that are
    logs."""
    return special.comb(n, k).sum() + successes_and_failures(k, n, theta)


@mistake("binomial_log_likelihood", keeps=0.75)
def coefficient_overflows(k, n, theta):
    """A large n gives no finite result, as when the binomial coefficient overflows. Its log can be
    found without forming it: see gammaln."""
    return np.log(special.comb(n, k)).sum() + successes_and_failures(k, n, theta)


@coefficient_overflows.variant
def _(k, n, theta):
    ways = special.factorial(n) / (special.factorial(k) * special.factorial(n - k))
    return np.log(ways).sum() + successes_and_failures(k, n, theta)


@coefficient_overflows.variant
def _(k, n, theta):
    ways = [float(math.comb(n, int(successes))) for successes in k]  # raises OverflowError
    return np.log(ways).sum() + successes_and_failures(k, n, theta)


@mistake("binomial_log_likelihood", keeps=0.75)
def binomial_probability_underflows(k, n, theta):
    """Large samples give minus infinity, as when a probability underflows to 0 before its log is
    taken. Stay in log space."""
    return np.log(scipy.stats.binom.pmf(k, n, theta)).sum()


@binomial_probability_underflows.variant
def _(k, n, theta):
    return np.log(scipy.stats.binom.pmf(k, n, theta).prod())


@mistake("binomial_log_likelihood", keeps=0.75)
def binomial_theta_guarded(k, n, theta):
    """The result is off near 0 and 1, as when theta is clipped or a small constant is added inside
    the logs. Theta is never 0 or 1, so no guard is needed."""
    return solution.binomial_log_likelihood(k, n, np.clip(theta, 1e-5, 1 - 1e-5))


def binomial_padded_by(padding):
    return lambda k, n, theta: np.sum(
        log_coefficients(k, n) + k * np.log(theta + padding) + (n - k) * np.log(1 - theta + padding)
    )


for padding in (1e-10, 1e-9, 1e-8):
    binomial_theta_guarded.variant(binomial_padded_by(padding))


@mistake("binomial_log_likelihood", keeps=0.75)
def negative_binomial_log_likelihood(k, n, theta):
    """The sign is reversed. This is the loss that is minimised, not the log likelihood."""
    return -solution.binomial_log_likelihood(k, n, theta)


@mistake("binomial_log_likelihood", keeps=0.5)
def counts_not_combined(k, n, theta):
    """This is a log probability for each count. The question asks about all of them together."""
    return scipy.stats.binom.logpmf(k, n, theta)


@mistake("binomial_log_likelihood", keeps=0.5)
def counts_pooled(k, n, theta):
    """This is the log probability of all the trials as one binomial variable. Each count has its
    own coefficient."""
    return solution.binomial_log_likelihood(k.sum(keepdims=True), n * len(k), theta)


@mistake("binomial_log_likelihood", keeps=0.5)
def failures_of_one_variable(k, n, theta):
    """This is what you get if the failures are counted out of n trials in all. Each count has its
    own n."""
    rest = k.sum() * np.log(theta) + (n - k.sum()) * np.log(1 - theta)
    return log_coefficients(k, n).sum() + rest


@mistake("binomial_log_likelihood", keeps=0.75)
def gamma_is_not_factorial(k, n, theta):
    """This is what you get with the gamma function in place of the factorial. They are one step
    apart."""
    ways = special.gammaln(n) - special.gammaln(k) - special.gammaln(n - k)
    return ways.sum() + successes_and_failures(k, n, theta)


@mistake("binomial_log_likelihood", keeps=0.75)
def successes_and_failures_swapped(k, n, theta):
    """This is what you get if successes and failures change places. k counts successes, each of
    probability theta."""
    return solution.binomial_log_likelihood(n - k, n, theta)


@mistake("binomial_mle")
def trials_ignored(k, n):
    """This is the average count. Theta is the probability of success in a single trial."""
    return k.mean()


@mistake("binomial_mle", keeps=0.5)
def trials_of_one_variable(k, n):
    """This is the ratio of all the successes to the trials of just one variable."""
    return k.sum() / n


@mistake("binomial_mle")
def first_count_only(k, n):
    """This is the estimate from the first count alone. All of them are evidence about theta."""
    return k[0] / n


@mistake("binomial_mle", keeps=0.5)
def two_counts_assumed(k, n):
    """This is right only for two counts. There can be any number."""
    return k.sum() / (2 * n)


@mistake("binomial_mle")
def division_without_brackets(k, n):
    """This is what you get if part of the denominator multiplies instead, as when brackets are
    missing."""
    return k.sum() / len(k) * n


@division_without_brackets.variant
def _(k, n):
    return k.sum() / n * len(k)
