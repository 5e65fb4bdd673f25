"""The packages that a handout installs: the engine's, and those that its own files import."""

import ast
import sys
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from grader.assignment import excerpts
from grader.bundles import engine
from grader.languages.python import packages

EXPERIMENTS = "experiments.py"
_PLOTTING = "matplotlib"  # which staff need not have


class Install(NamedTuple):
    """By pip's names."""

    assignment: list[str]  # beside those that the engine's wheel requires
    shared: list[str]  # all that one homework can share with the next
    experiments: list[str]  # these wait for `install.py --experiments`


def plan(allowed: Collection[str], files: Mapping[str, bytes]) -> Install:
    """What the experiments import inside a `try` can wait, since they then say what to run."""
    code = {name: ast.parse(text).body for name, text in files.items() if name.endswith(".py")}
    script = code.pop(EXPERIMENTS, [])
    unguarded = [statement for statement in script if not isinstance(statement, ast.Try)]
    own = {"grader", *(name.removesuffix(".py") for name in files)}
    imported = {name for body in [*code.values(), unguarded] for name in excerpts.imported(body)}
    first = {*packages.pip_names(allowed), *_pip_names(imported - own)}
    later = _pip_names({*excerpts.imported(script), *[_PLOTTING] * bool(script)} - own)
    needs = {need.name: f"{need.name}{need.specifier}" for need in engine.needs("student")}
    assignment = sorted(first - needs.keys())
    del needs["pytest"]  # its command must lie beside the handout's own `grader`
    return Install(assignment, [*needs.values(), *assignment], sorted(later - first))


def _pip_names(modules: Iterable[str]) -> set[str]:
    others = set(modules) - sys.stdlib_module_names
    # One that staff installed from a folder may share its name with a stranger's on PyPI.
    return {*packages.pip_names(filter(packages.version, others)), *others & {_PLOTTING}}
