"""The process that makes an assignment's Suite: its cases, frozen with the reference's answers."""

import contextlib
import io
import sys
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct, json, structs

from grader.assignment import config, suite
from grader.assignment.answers import Answers
from grader.assignment.authors_code import time_limit
from grader.assignment.config import Config
from grader.assignment.suite import Check, Suite
from grader.errors import InputError
from grader.freezing.pytest_session import CHECK_SECONDS, Collector
from grader.freezing.recording import Recorder
from grader.sandbox.child import die_with_parent
from grader.values import wire


class Order(Struct):
    folder: str
    data: str | None  # None where there is none, or it has to be made
    seed: str
    out: str
    graded: str | None = None  # a frozen suite: draw the public checks, and none of its cases


def main() -> None:
    die_with_parent()
    order = json.decode(sys.argv[1], type=Order)
    try:
        with np.errstate(all="ignore"), contextlib.redirect_stdout(io.StringIO()):
            suite.save(freeze(order), Path(order.out))
    except InputError as error:
        print(error)
        sys.exit(2)


def freeze(order: Order) -> Suite:
    folder, file = Path(order.folder), Path(order.data) if order.data else None
    settings = config.read(folder)
    with time_limit(CHECK_SECONDS):
        private = Answers(folder, settings)
    graded = suite.load(Path(order.graded)) if order.graded else None
    public = graded is not None
    recorder = Recorder(private, graded)
    Collector(folder, settings, recorder, order.seed, public).run(file)

    checks = [check for check in recorder.checks.values() if check.cases]
    for check in checks:
        check.cases.sort(key=lambda case: len(case.values))
    if not public:
        _require_checks(folder, settings, checks)
    mistakes = [recorder.observe(mistake) for mistake in private.mistakes]
    functions = {name: private.declared(name) for name in settings.functions}
    for name, answer in {name: answer for (name, _), answer in recorder.answers.items()}.items():
        if name in functions and isinstance(value := wire.decode(answer), tuple):
            functions[name] = structs.replace(functions[name], outputs=len(value))
    recorded = [recorder.answers[call] for call in recorder.calls]
    return Suite(
        name=folder.name,
        config=settings,
        data=file.name if file else "synthetic data" * bool(settings.data),
        functions=functions,
        calls=list(recorder.calls),
        answers=_without_secrets(recorded, checks) if public else recorded,
        checks=checks,
        mistakes=mistakes,
    )


def _require_checks(folder: Path, settings: Config, checks: list[Check]) -> None:
    for question in settings.questions:
        for name in [] if question.provided else question.functions:
            if not any(name in check.functions and check.options.weight for check in checks):
                raise InputError(
                    f"{folder}: no check with any weight calls {name} (question {question.id}). "
                    f'Add one to a test_*.py, with @check("{question.id}").'
                )


def _without_secrets(recorded: list[bytes], checks: list[Check]) -> list[bytes]:
    """A public check of form keeps the form of the answer, and not the answer."""
    telling = {
        index
        for check in checks
        for case in check.cases
        for index in (case.student if check.options.weight else []) + case.reference
    }
    return [
        answer if index in telling else wire.encode(_blank(wire.decode(answer)))
        for index, answer in enumerate(recorded)
    ]


def _blank(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_blank, value))
    if isinstance(value, dict):
        return {key: _blank(item) for key, item in value.items()}
    return np.zeros_like(value) if isinstance(value, np.ndarray) else type(value)()
