"""Loading the allowed packages before any student's clock starts, and once for a whole class."""

import importlib
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from grader.languages.python import conditions
from grader.languages.python.plotting import real
from grader.sandbox.launch import Launch
from grader.scripts.chance import Chance


def preload(launch: Launch) -> None:
    """An error is left for the worker, which meets it again and reports it."""
    if not (fresh := [name for name in launch.preload if name not in sys.modules]):
        return
    show_again = conditions.hide_other_packages(launch.readable)
    with Chance(b""), warnings.catch_warnings(action="ignore"):
        for name in fresh:
            with suppress(Exception):
                if name == "matplotlib":
                    real.load()
                _FIRST_USE.get(name, id)(importlib.import_module(name))
    show_again()


def _pandas(pandas: Any) -> None:
    table = pandas.DataFrame({"name": ["a"], "value": [1.0]})
    str(table.merge(table).groupby("name").mean())


def _sklearn(sklearn: Any) -> None:
    for name in sklearn.__all__:
        with suppress(ImportError):  # some are functions
            importlib.import_module(f"sklearn.{name}")
    # It finds the thread pools by reading /proc, and may start a process to find the C library.
    sklearn.cluster.KMeans(1, n_init=1).fit([[0.0], [1.0]])


def _torch(torch: Any) -> None:
    """The first optimiser imports as much again as PyTorch itself."""
    layer = torch.nn.Linear(2, 2)
    layer(torch.ones(2, 2)).backward(torch.ones(2, 2))
    torch.optim.Adam(layer.parameters()).step()


_FIRST_USE: dict[str, Callable[[Any], object]] = {
    "pandas": _pandas,
    "sklearn": _sklearn,
    "torch": _torch,
}
