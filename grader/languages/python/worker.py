"""The sandboxed side: loads a student's Python, then calls it for as long as it is asked."""

import inspect
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Any

from msgspec import msgpack

from grader.languages.python import conditions
from grader.languages.python.loading import Modules
from grader.languages.python.messages import Called, Calls, Load, Loaded, Reached, Trouble
from grader.languages.python.stand_ins import Inert, NoPlots, Printed, Substitutes, no_input
from grader.sandbox import frames
from grader.values import wire


def main() -> None:
    requests, answers = frames.claim_pipes()
    encode = msgpack.Encoder().encode

    def answer(message: Reached | Loaded | Called) -> None:
        frames.write(answers, encode(message))

    def ask(call: bytes) -> bytes:
        answer(Called("asks", call))
        return frames.read(requests)

    load = msgpack.decode(frames.read(requests), type=Load)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    warnings.simplefilter("ignore")
    conditions.establish(load.readable, load.listable)
    sys.argv[:] = ["submission"]
    sys.meta_path.insert(0, NoPlots())
    sys.stdout = sys.stderr = printed = Printed()
    substitutes = Substitutes(load.substituted, ask)
    modules = Modules(load, lambda line: answer(Reached(line)), substitutes)
    modules.builtins.update(print=printed.print, input=no_input, display=Inert())
    answer(Reached(None))
    functions = modules.functions()
    answer(Loaded(modules.troubles))
    printed.take()
    substitutes.active = True
    while True:
        calls = msgpack.decode(frames.read(requests), type=Calls)
        for arguments in calls.arguments:
            called = _call(functions.get(calls.function), arguments, modules)
            called.printed = printed.take()
            answer(called)


def _call(function: Callable[..., Any] | None, encoded: bytes, modules: Modules) -> Called:
    if function is None:
        return Called("missing")
    arguments = wire.decode(encoded)
    try:
        value = function(*arguments)
        facts = _changed(arguments, encoded), type(value).__module__ == "numpy"
        return Called("returned", wire.encode(value, lossy=True), "", None, *facts)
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


def _changed(arguments: list[Any], encoded: bytes) -> list[int]:
    if wire.encode(arguments, lossy=True) == encoded:
        return []
    pairs = enumerate(zip(arguments, wire.decode(encoded), strict=True))
    return [n for n, (now, was) in pairs if wire.encode(now, lossy=True) != wire.encode(was)]
