"""An autograder for numerical homework. These four names are all that an author needs."""

from grader.authoring import check, mistake, run
from grader.values.compare import expect

__all__ = ["check", "expect", "mistake", "run"]
