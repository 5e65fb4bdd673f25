"""An autograder for numerical homework. These four names are all that an author needs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.authoring import check, mistake, run
    from grader.values.compare import expect

__all__ = ["check", "expect", "mistake", "run"]


def __getattr__(name: str) -> object:
    """Each is imported when first used, so that a command starts without waiting for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "grader.values.compare" if name == "expect" else "grader.authoring"
    return getattr(import_module(home), name)
