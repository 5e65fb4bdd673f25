"""A handout installs only what `grader check` needs, so it must refuse the other commands."""

from importlib.util import find_spec
from pathlib import Path

from grader.errors import InputError


def require_enough_for(arguments: list[str]) -> None:
    # bundles/engine.py leaves the template of `grader new` out of a handout.
    if (Path(__file__).parents[1] / "template").is_dir():
        return
    if not find_spec("click"):
        raise InputError("the self-check's packages are gone. Run install.py again.")
    if next((word for word in arguments if not word.startswith("-")), "check") != "check":
        raise InputError(
            "this is a handout's install, which has only `grader check`. The other commands are "
            "for course staff, and need the full install: `pip install .` in a clone of mlgrader."
        )
