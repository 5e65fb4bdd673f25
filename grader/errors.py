"""The two ways a command can fail. Each message is written for the user and names the cause."""


class InputError(Exception):
    """The user's input or usage is at fault (exit status 2)."""


class GraderError(Exception):
    """The grader or its machine is at fault (exit status 3). Never a student's zero."""
