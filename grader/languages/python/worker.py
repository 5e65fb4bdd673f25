"""The sandboxed side: loads a student's Python, then calls it for as long as it is asked."""

import inspect
import random
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy.random
from msgspec import msgpack

from grader.languages.python.harmless import Inert, NoPlots, Printed, no_input
from grader.languages.python.loading import Modules
from grader.languages.python.messages import Called, Calls, Load, Loaded, Reached, Trouble
from grader.sandbox import frames
from grader.values import wire


def main() -> None:
    requests, answers = frames.claim_pipes()
    encode = msgpack.Encoder().encode

    def answer(message: Reached | Loaded | Called) -> None:
        frames.write(answers, encode(message))

    load = msgpack.decode(frames.read(requests), type=Load)
    printed = _prepare()
    modules = Modules(load, lambda line: answer(Reached(line)))
    modules.builtins.update(print=printed.print, input=no_input, display=Inert())
    answer(Reached(None))
    functions = modules.functions()
    answer(Loaded(modules.troubles))
    printed.take()
    while True:
        calls = msgpack.decode(frames.read(requests), type=Calls)
        for arguments in calls.arguments:
            called = _call(functions.get(calls.function), wire.decode(arguments), modules)
            called.printed = printed.take()
            answer(called)


def _prepare() -> Printed:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    warnings.simplefilter("ignore")
    # Code that draws random numbers gets the same score every time.
    random.seed(0)
    numpy.random.seed(0)
    sys.argv[:] = ["submission"]
    sys.meta_path.insert(0, NoPlots())
    sys.stdout = sys.stderr = printed = Printed()
    return printed


def _call(function: Callable[..., Any] | None, arguments: list[Any], modules: Modules) -> Called:
    if function is None:
        return Called("missing")
    try:
        return Called("returned", wire.encode(function(*arguments), lossy=True))
    except MemoryError:
        return Called("memory")
    except BaseException as error:
        trouble = modules.trouble(error)
        if isinstance(error, TypeError) and not trouble.trace and inspect.isfunction(function):
            signature = inspect.signature(function)
            try:
                signature.bind(*arguments)
            except TypeError:
                return Called("arguments", trouble=Trouble(", ".join(signature.parameters)))
        return Called("raised", trouble=trouble)
