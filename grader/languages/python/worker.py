"""The sandboxed side: loads a student's Python, then takes steps in it while it is asked to."""

import importlib
import inspect
import signal
import sys
import threading
import traceback
import warnings
from pathlib import Path
from typing import Any

from msgspec import msgpack

from grader.languages.python import conditions, stand_ins
from grader.languages.python.editing import Editing
from grader.languages.python.forbidding import Forbidding
from grader.languages.python.loading import Missing, Modules
from grader.languages.python.messages import (
    Answered,
    Asks,
    Called,
    Calls,
    Edits,
    Load,
    Loaded,
    Reached,
    Trouble,
)
from grader.languages.python.plotting import real
from grader.languages.python.plotting.imports import NoPlots
from grader.languages.python.preloading import preload as preload
from grader.languages.python.stand_ins import Inert, Printed, no_input
from grader.languages.python.substitutes import Substitutes
from grader.sandbox import frames
from grader.scripts.callbacks import raised
from grader.scripts.copies import Unreadable
from grader.scripts.interpreter import Interpreter
from grader.scripts.steps import Answer, Call
from grader.values import wire

# Made on import, so in the server, and not again for each student.
_loads = msgpack.Decoder(Load)
_requests: msgpack.Decoder[Calls | Answered | Edits] = msgpack.Decoder(Calls | Answered | Edits)


class _Connection:
    def __init__(self) -> None:
        self.requests, self._answers = frames.claim_pipes()
        self._encode, self._lock = msgpack.Encoder().encode, threading.RLock()

    def send(self, message: Reached | Loaded | Called | Asks) -> None:
        frames.write(self._answers, self._encode(message))

    def receive(self) -> Any:
        return _requests.decode(frames.read(self.requests))

    def ask(self, call: Call, answer: Answer | None, back: Answer | None = None) -> Answered:
        with self._lock:
            self.send(Asks(call))
            while isinstance(message := self.receive(), Calls):
                assert answer
                self.send(Called("returned", answer(message.calls[0], back)))
        assert isinstance(message, Answered)
        return message

    def call_back(self, call: Call, answer: Answer | None) -> bytes:
        return self.ask(call, answer, self.call_back).value


def main() -> None:
    grader = _Connection()
    load = _loads.decode(frames.read(grader.requests))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    warnings.simplefilter("ignore")
    sys.unraisablehook = lambda _: None  # an error in a `__del__` would pass for their printing
    conditions.establish(load.readable, load.listable)
    if troubles := _unloadable(load.preloaded):
        return grader.send(Loaded(troubles))
    sys.argv[:] = ["submission"]
    sys.meta_path.insert(0, NoPlots(load.importable))
    sys.stdout = sys.stderr = printed = Printed()
    substitutes, forbidding = Substitutes(load, grader.ask), Forbidding(load.forbidden)
    modules = Modules(load, lambda line: grader.send(Reached(line)), substitutes, forbidding)
    editing = Editing(Path.cwd(), modules.loaded)
    modules.builtins.update(print=printed.print, display=Inert())
    if not load.programs:
        modules.builtins.update(input=no_input)
    grader.send(Reached(None))
    modules.load()
    grader.send(Loaded(modules.troubles))
    printed.take()
    forbidding.take()
    substitutes.active, interpreter = True, Interpreter(modules.find, iterated=load.iterated)
    while True:
        if isinstance(request := grader.receive(), Edits):
            grader.send(Called("returned", wire.encode(editing.apply(request))))
            continue
        for call in request.calls:
            if load.substituted and not call.number:
                substitutes.begin()
            if not call.number and "matplotlib" in load.preloaded:
                real.close_figures()
            if editing.is_active:
                called = _edited_step(interpreter, call, grader.call_back, editing)
            else:
                called = _step(interpreter, call, grader.call_back, modules)
            called.printed = printed.take()
            if load.forbidden:
                called.forbidden = forbidding.take()
            grader.send(called)


def _unloadable(names: list[str]) -> list[Trouble]:
    for name in names:
        try:
            importlib.import_module(name)
        except Exception as error:
            return [Trouble(f"{name}: {traceback.format_exception_only(error)[-1].strip()}")]
    return []


def _step(interpreter: Interpreter, call: Call, answer: Answer, modules: Modules) -> Called:
    Inert.has_guessed = False
    try:
        done = interpreter.perform(call, answer)
        if stand_ins.spoils_answer(done.encoded):
            return Called("stand-in")
        changed = done.changed(call) if call.operation == "watch" else []
        from_numpy = type(done.value).__module__ == "numpy"
        return Called("returned", done.encoded, "", None, changed, from_numpy)
    except Missing:
        return Called("missing")
    except MemoryError:
        return Called("memory")
    except Unreadable as error:
        return Called("unreadable", trouble=Trouble(str(error)))
    except BaseException as error:
        trouble = modules.trouble(error)
        if stand_ins.caused(error):
            return Called("stand-in", trouble=trouble)
        is_at_once = isinstance(error, TypeError) and not trouble.trace and call.operation == "call"
        if is_at_once and (theirs := _unfit_parameters(modules.find(call.function), call)):
            return Called("arguments", trouble=theirs)
        return Called("raised", trouble=trouble, raised=raised(error))


def _edited_step(interpreter: Interpreter, call: Call, answer: Answer, editing: Editing) -> Called:
    """Most edits raise, and nobody will read where."""
    try:
        with editing:
            return Called("returned", interpreter.perform(call, answer).encoded)
    except BaseException as error:
        return Called("raised", raised=raised(error))


def _unfit_parameters(function: Any, call: Call) -> Trouble | None:
    if not inspect.isfunction(function):
        return None
    signature, (arguments, by_name) = (
        inspect.signature(function),
        call.split(wire.decode(call.arguments)),
    )
    try:
        signature.bind(*arguments, **by_name)
    except TypeError:
        return Trouble(", ".join(signature.parameters))
    return None
