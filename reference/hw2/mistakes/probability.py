"""Known mistakes in problem 1."""

import numpy as np
import solution

from grader import mistake


@mistake("bayes_posterior")
def posterior_not_normalised(p_a, if_a, if_not_a):
    """This is the probability of A and B together. Conditioning on B takes one more step."""
    return if_a * p_a


@mistake("bayes_posterior")
def base_rate_ignored(p_a, if_a, if_not_a):
    """P(A) has no effect on this answer, as if A and not A were equally likely to begin with."""
    return if_a / (if_a + if_not_a)


@mistake("bayes_posterior", keeps=0.5)
def evidence_not_weighted(p_a, if_a, if_not_a):
    """This is what you get if P(B) is the plain sum of two conditional probabilities. Each case
    needs its weight."""
    return if_a * p_a / (if_a + if_not_a)


@mistake("bayes_posterior", keeps=0.5)
def second_case_not_weighted(p_a, if_a, if_not_a):
    """This is what you get if, in P(B), the case where A does not happen is not weighted by how
    likely it is."""
    return if_a * p_a / (if_a * p_a + if_not_a)


@mistake("bayes_posterior", keeps=0.75)
def posterior_of_not_a(p_a, if_a, if_not_a):
    """This is the probability of not A, given B. The question asks about A."""
    return 1 - solution.bayes_posterior(p_a, if_a, if_not_a)


@mistake("bayes_posterior", keeps=0.5)
def complement_of_the_likelihood(p_a, if_a, if_not_a):
    """This is the posterior if P(B | A) and P(B | not A) sum to 1. They need not: the second is the
    last argument."""
    return solution.bayes_posterior(p_a, if_a, 1 - if_a)


@mistake("bayes_posterior", keeps=0.5)
def posterior_odds(p_a, if_a, if_not_a):
    """These are the odds of A against not A, not a probability. B can happen in either case."""
    return if_a * p_a / (if_not_a * (1 - p_a))


@mistake("bayes_posterior", keeps=0.75)
def denominator_without_brackets(p_a, if_a, if_not_a):
    """This is what you get by dividing by only the start of the denominator, as when brackets are
    missing."""
    return if_a * p_a / (if_a * p_a) + if_not_a * (1 - p_a)


@denominator_without_brackets.variant
def _(p_a, if_a, if_not_a):
    return if_a * p_a / if_a * p_a + if_not_a * (1 - p_a)


def misses(P):
    return np.abs(P - np.outer(P.sum(axis=1), P.sum(axis=0)))


def given_each_c(P):
    return [P[:, :, c] / P[:, :, c].sum() for c in range(P.shape[2])]


@mistake("is_independent", keeps=0.75)
def exact_equality(P):
    """Some independent tables are rejected, as when floats are compared with ==. Allow for rounding
    error."""
    return np.all(misses(P) == 0)


@exact_equality.variant
def _(P):
    return np.all(P / P.sum(axis=0) == P.sum(axis=1, keepdims=True))


@exact_equality.variant
def _(P):
    return np.all(P / P.sum(axis=1, keepdims=True) == P.sum(axis=0))


@mistake("is_independent", keeps=0.75)
def tolerance_too_loose(P):
    """Slightly dependent tables pass, as with a tolerance far wider than rounding error."""
    return misses(P).max() < 0.01


@tolerance_too_loose.variant
def _(P):
    return misses(P).max() < 0.05


@mistake("is_independent", keeps=0.5)
def first_entry_only(P):
    """These are the verdicts that one entry gives. That settles a 2 x 2 table, but no larger
    one."""
    return misses(P)[0, 0] < 1e-9


@first_entry_only.variant
def _(P):
    return misses(P)[1, 1] < 1e-9


@first_entry_only.variant
def _(P):
    return misses(P)[-1, -1] < 1e-9


@mistake("is_independent", keeps=0.5)
def first_row_only(P):
    """These are the verdicts that one row or column gives. Independence is a claim about every
    entry."""
    return misses(P)[0].max() < 1e-9


@first_row_only.variant
def _(P):
    return misses(P)[:, 0].max() < 1e-9


@mistake("is_independent", keeps=0.5)
def table_taken_as_square(P):
    """This is right only for square tables. A and B can have different numbers of values."""
    return all(misses(P)[a, b] < 1e-9 for a in range(len(P)) for b in range(len(P)))


@mistake("is_independent", keeps=0.75)
def marginals_swapped(P):
    """This is what you get if the two marginals change places. Summing along a row gives a
    probability for A."""
    return np.allclose(P, np.outer(P.sum(axis=0), P.sum(axis=1)))


@mistake("is_independent")
def misses_cancel(P):
    """Every table is called independent. The usual cause is to add up the differences with their
    signs, so that they cancel."""
    return abs(np.sum(P - np.outer(P.sum(axis=1), P.sum(axis=0)))) < 1e-9


@mistake("is_independent", keeps=0.75)
def several_verdicts(P):
    """This is a verdict for each entry or column. Return one for the whole table. In Octave, all
    of a matrix works column by column."""
    return misses(P) < 1e-9


@several_verdicts.variant
def _(P):
    return np.all(misses(P) < 1e-9, axis=0)


@mistake("is_independent", keeps=0.5)
def any_entry_is_enough(P):
    """A table passes here as soon as one entry fits. Independence is a claim about every entry."""
    return misses(P).min() < 1e-9


@mistake("is_independent", keeps=0.5)
def two_by_two_only(P):
    """These are the verdicts that the first two rows and columns give. A and B can have more than
    two values."""
    return misses(P)[:2, :2].max() < 1e-9


@two_by_two_only.variant
def _(P):
    return abs(P[0, 0] * P[1, 1] - P[0, 1] * P[1, 0]) < 1e-9


@mistake("is_independent")
def uncorrelated_is_not_independent(P):
    """These verdicts say whether A and B are uncorrelated. Dependent variables can be uncorrelated
    too."""
    a, b = np.indices(P.shape)
    return abs(np.sum(a * b * P) - np.sum(a * P) * np.sum(b * P)) < 1e-9


@mistake("is_independent", keeps=0.75)
def verdict_reversed(P):
    """Every verdict is the wrong way round. Return true when A and B are independent."""
    return not solution.is_independent(P)


@mistake("is_conditionally_independent")
def condition_summed_out(P):
    """These verdicts say whether A and B are independent with C summed away. Neither kind of
    independence implies the other."""
    return solution.is_independent(P.sum(axis=2))


@mistake("is_conditionally_independent", keeps=0.5)
def independence_taken_as_enough(P):
    """Tables in which A and B alone are independent are accepted. Given C, they need not be."""
    return solution.is_independent(P.sum(axis=2)) or solution.is_conditionally_independent(P)


@mistake("is_conditionally_independent")
def slices_not_normalised(P):
    """Every table is called dependent. The usual cause is to treat the slice for one value of C
    as a distribution, though it does not sum to 1."""
    return all(solution.is_independent(P[:, :, c]) for c in range(P.shape[2]))


@mistake("is_conditionally_independent", keeps=0.5)
def one_value_of_c_only(P):
    """These are the verdicts for just one value of C. A and B must be independent given each."""
    return solution.is_independent(given_each_c(P)[0])


@one_value_of_c_only.variant
def _(P):
    return solution.is_independent(given_each_c(P)[1])


@one_value_of_c_only.variant
def _(P):
    return solution.is_independent(given_each_c(P)[-1])


@mistake("is_conditionally_independent", keeps=0.5)
def first_entry_only_given_c(P):
    """These are the verdicts that one entry for each value of C gives. A and B can have more than
    two values."""
    return all(misses(table)[0, 0] < 1e-9 for table in given_each_c(P))


@mistake("is_conditionally_independent", keeps=0.5)
def any_value_of_c_is_enough(P):
    """A table passes here as soon as one value of C fits. A and B must be independent given
    each."""
    return any(map(solution.is_independent, given_each_c(P)))


@mistake("is_conditionally_independent", keeps=0.5)
def two_values_of_c_only(P):
    """These are the verdicts for the first two values of C. It can have more."""
    return all(map(solution.is_independent, given_each_c(P)[:2]))


@mistake("is_conditionally_independent", keeps=0.5)
def conditioned_on_the_wrong_variable(P):
    """These are the verdicts given another of the variables. C is the last index of P."""
    return solution.is_conditionally_independent(P.transpose(1, 2, 0))


@conditioned_on_the_wrong_variable.variant
def _(P):
    return solution.is_conditionally_independent(P.transpose(0, 2, 1))


@mistake("is_conditionally_independent", keeps=0.75)
def exact_equality_given_c(P):
    """Some independent tables are rejected, as when floats are compared with ==. Allow for rounding
    error."""
    return all(np.all(misses(table) == 0) for table in given_each_c(P))


@exact_equality_given_c.variant
def _(P):
    p_c = P.sum(axis=(0, 1))
    return np.all(P / p_c == (P.sum(axis=1, keepdims=True) / p_c) * (P.sum(axis=0) / p_c))


@mistake("is_conditionally_independent", keeps=0.75)
def tolerance_too_loose_given_c(P):
    """Slightly dependent tables pass, as with a tolerance far wider than rounding error."""
    return all(misses(table).max() < 0.01 for table in given_each_c(P))


@mistake("conditional_expectation", keeps=0.5)
def row_not_normalised(P, a):
    """This is what you get if the row for A = a is taken as conditional probabilities. It holds
    joint ones."""
    return np.arange(P.shape[1]) @ P[a]


@mistake("conditional_expectation", keeps=0.75)
def values_from_1(P, a):
    """The answer is too large by 1. The first column is B = 0."""
    return solution.conditional_expectation(P, a) + 1


@mistake("conditional_expectation", keeps=0.75)
def row_before(P, a):
    """This is the expectation for the row before the right one. The first row is A = 0."""
    return solution.conditional_expectation(P, a - 1)


@mistake("conditional_expectation", keeps=0.5)
def conditioned_on_b(P, a):
    """This is the expectation of A given B. Rows are values of A, and columns values of B."""
    return solution.conditional_expectation(P.T, a)


@mistake("conditional_expectation")
def condition_ignored(P, a):
    """This is the plain expectation of B. Knowing that A = a should change it."""
    return np.arange(P.shape[1]) @ P.sum(axis=0)


@mistake("conditional_expectation", keeps=0.5)
def b_taken_as_binary(P, a):
    """This is P(B = 1 | A = a), which is the expectation only if B is always 0 or 1."""
    return P[a, 1] / P[a].sum()


@b_taken_as_binary.variant
def _(P, a):
    return P[a, 1] / (P[a, 0] + P[a, 1])


@mistake("conditional_expectation")
def mean_of_the_probabilities(P, a):
    """This is an average of probabilities. An expectation averages the values that B takes."""
    return P[a].mean()


@mean_of_the_probabilities.variant
def _(P, a):
    return (P[a] / P[a].sum()).mean()
