import solution

from grader import mistake


@mistake("mean")
def one_too_many(x):
    """The sum is divided by one more than the count."""
    return sum(x) / (len(x) + 1)


@mistake("variance")
def no_square(x):
    """The distances are not squared."""
    return solution.mean(abs(x - solution.mean(x)))
