"""Hypothesis, set up so that a seed alone decides the cases."""

import inspect
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, settings
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from grader.values import wire


@contextmanager
def our_settings() -> Iterator[None]:
    """The defaults of the checks that are imported inside."""
    settings.register_profile(
        "mlgrader",
        settings.get_profile("default"),
        deadline=None,
        database=None,
        phases=[Phase.explicit, Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    before = settings.get_current_profile_name()
    settings.load_profile("mlgrader")
    try:
        yield
    finally:
        settings.load_profile(before)


def draw(test: Any, seed: str, fixed: dict[str, Any], take: Callable[[bytes], None]) -> None:
    """Give `take` each case of a check, in wire form. If it raises, Hypothesis shrinks."""

    def inner(student: None = None, reference: None = None, **values: Any) -> None:
        take(wire.encode(values))

    if not hasattr(test, "hypothesis"):
        return inner(**fixed)
    proxies = dict.fromkeys({"student", "reference"} & inspect.signature(test).parameters.keys())
    # Hypothesis would mix in literals from whichever of the user's modules happen to be imported.
    # That function is private, so pyproject.toml bounds the version.
    with (
        tempfile.TemporaryDirectory() as home,
        replacing(providers, "_get_local_constants", Constants),
        replacing(test.hypothesis, "inner_test", inner),
    ):
        set_hypothesis_home_dir(home)
        try:
            hypothesis.seed(f"{seed} {test.__name__}")(test)(**proxies, **fixed)
        finally:
            set_hypothesis_home_dir(None)
    return None


@contextmanager
def replacing(owner: object, name: str, value: object) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)
