"""A student's own functions, in any language, for the scripts that run their experiments."""

import atexit
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from grader.assignment.suite import Suite
from grader.errors import InputError
from grader.results import Status
from grader.sandbox.launch import Limits
from grader.sandbox.sandboxes import Unconfined
from grader.scoring.grader import Grader
from grader.scripts.script import Script
from grader.scripts.steps import Answer, Ask, Call, Kind, Reply
from grader.selfcheck.advice import at
from grader.selfcheck.unpacked import UnpackedHandout
from grader.values import wire
from grader.values.forms import conform
from grader.values.mismatch import Mismatch

_UNLIMITED = Limits(call_seconds=1e9, function_seconds=1e9, memory_mb=2**20)


def load(code: Path) -> Any:
    """The functions in the folder `code` of an unpacked handout, with no limit of time.

    Each is an attribute. One that fails raises InputError.
    """
    handout, stack = UnpackedHandout(code), ExitStack()
    atexit.register(stack.close)
    grader = stack.enter_context(Grader(handout.assignment, Unconfined(), _UNLIMITED))
    student, suite = stack.enter_context(grader.student(at(handout, code)[0])), handout.suite

    def ask(call: Call, answer: Answer | None) -> Reply:
        reply, name = student.ask_and_forget(call, answer), call.function
        if reply.failure:
            raise InputError(
                reply.message
                if reply.failure is Status.MISSING
                else f"{name} failed: {reply.message}"
            )
        value = reply.value
        try:
            for index in [] if call.key else suite.calls_of[name][:1]:
                value = conform(value, wire.decode(suite.answers[index]), any_size=True)
        except Mismatch:
            advice = "Run the self-check."
            raise InputError(f"{name} returned the wrong kind of value. {advice}") from None
        return Reply(value, encoded=wire.encode(value, lossy=True, instead=wire.links))

    return _Theirs(ask, suite)


class _Theirs:
    def __init__(self, ask: Ask, suite: Suite) -> None:
        self.__ask, self.__suite = ask, suite
        self.__objects = Script(ask, suite.kinds.get, b"experiments")

    def __getattr__(self, name: str) -> Any:
        suite = self.__suite
        if not (found := [f for f in suite.functions.values() if f.top == name]):
            raise AttributeError(name)
        if found[0].kind is Kind.FUNCTION and not found[0].by_script:
            return Script(self.__ask, suite.kinds.get, b"").named(name)  # which keeps nothing
        return self.__objects.named(name)
