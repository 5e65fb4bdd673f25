"""An autograder for numerical homework. These three names are all that an author needs."""

from grader.authoring import check, mistake
from grader.values.compare import expect

__all__ = ["check", "expect", "mistake"]
