from grader import mistake


@mistake("axis")
def not_scaled(x):
    """Its length is not 1."""
    return x
