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
    """`each_case`, with nothing but the seed to decide them."""
    if not hasattr(test, "hypothesis"):
        return each_case(test, fixed, take)
    # Hypothesis would mix in literals from whichever of the user's modules happen to be imported.
    # That function is private, so pyproject.toml bounds the version.
    with (
        tempfile.TemporaryDirectory() as home,
        replacing(providers, "_get_local_constants", Constants),
    ):
        set_hypothesis_home_dir(home)
        try:
            return each_case(hypothesis.seed(f"{seed} {test.__name__}")(test), fixed, take)
        finally:
            set_hypothesis_home_dir(None)


def each_case(test: Any, fixed: dict[str, Any], take: Callable[[bytes], None]) -> None:
    """Give `take` each case of a check, in wire form. If it raises, Hypothesis shrinks."""
    __tracebackhide__ = True
    if not hasattr(test, "hypothesis"):
        return take(wire.encode(fixed, instead=wire.links))
    undrawn = dict.fromkeys(inspect.signature(test).parameters)

    def inner(**given: Any) -> None:
        __tracebackhide__ = True
        drawn = {name: value for name, value in given.items() if name not in undrawn}
        take(wire.encode(fixed | drawn, instead=wire.links))

    with replacing(test.hypothesis, "inner_test", inner):
        test(**undrawn)
    return None


@contextmanager
def replacing(owner: object, name: str, value: object) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)
