"""Known mistakes: right answers, rounded as if for a write-up."""

import solution

from grader import mistake


def to_places(function, places):
    return lambda *arguments: round(getattr(solution, function)(*arguments), places)


def rounding_in(function, *, keeps=0):
    """Like `mistake`, with variants for fewer than four decimal places."""

    def declare(wrong):
        known = mistake(function, keeps=keeps)(wrong)
        for places in (2, 3):
            known.variant(to_places(function, places))
        return known

    return declare


@rounding_in("bayes_posterior", keeps=0.75)
def posterior_rounded(*arguments):
    """The posterior is rounded. Return it with all its digits."""
    return round(solution.bayes_posterior(*arguments), 4)


@rounding_in("conditional_expectation", keeps=0.75)
def expectation_rounded(*arguments):
    """The expectation is rounded. Return it with all its digits."""
    return round(solution.conditional_expectation(*arguments), 4)


@rounding_in("binomial_mle", keeps=0.75)
def binomial_estimate_rounded(*arguments):
    """The estimate is rounded. Return it with all its digits."""
    return round(solution.binomial_mle(*arguments), 4)


@rounding_in("NB_YPrior", keeps=0.75)
def class_prior_rounded(*arguments):
    """The prior is rounded. Return it with all its digits."""
    return round(solution.NB_YPrior(*arguments), 4)
