"""A student's own functions, in any language, for the scripts that run their experiments."""

import atexit
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from grader.assignment.case_run import Functions
from grader.assignment.suite import Call
from grader.errors import InputError
from grader.results import Status
from grader.sandbox.launch import Limits
from grader.sandbox.sandboxes import Unconfined
from grader.scoring.grader import Grader
from grader.selfcheck.advice import at
from grader.selfcheck.unpacked import UnpackedHandout
from grader.values import wire
from grader.values.compare import Mismatch, conform

_UNLIMITED = Limits(call_seconds=1e9, function_seconds=1e9, memory_mb=2**20)


def load(code: Path) -> Functions:
    """The functions in the folder `code` of an unpacked handout, with no limit of time.

    Each is an attribute. One that fails raises InputError.
    """
    handout, stack = UnpackedHandout(code), ExitStack()
    atexit.register(stack.close)
    grader = stack.enter_context(Grader(handout.assignment, Unconfined(), _UNLIMITED))
    student, suite = stack.enter_context(grader.student(at(handout, code)[0])), handout.suite

    def call_student(call: Call) -> Any:
        if (name := call[0]) not in suite.functions:
            raise AttributeError(name)
        reply = student.ask_and_forget(call)
        if reply.failure is Status.MISSING:
            raise InputError(reply.message)
        if reply.failure:
            raise InputError(f"{name} failed: {reply.message}")
        try:
            for index in suite.calls_of[name]:
                return conform(reply.value, wire.decode(suite.answers[index]), any_size=True)
        except Mismatch:
            advice = "Run the self-check."
            raise InputError(f"{name} returned the wrong kind of value. {advice}") from None
        return reply.value

    return Functions(call_student)
