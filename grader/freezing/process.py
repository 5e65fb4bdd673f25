"""The process that makes an assignment's Suite: its cases, frozen with the reference's answers."""

import contextlib
import io
import sys
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import structs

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


def main() -> None:
    die_with_parent()
    folder, data, seed, graded, out = sys.argv[1:]
    try:
        with np.errstate(all="ignore"), contextlib.redirect_stdout(io.StringIO()):
            avoid = suite.load(Path(graded)) if graded else None
            suite.save(freeze(Path(folder), Path(data) if data else None, seed, avoid), Path(out))
    except InputError as error:
        print(error)
        sys.exit(2)


def freeze(folder: Path, data: Path | None, seed: str, graded: Suite | None) -> Suite:
    """With a `graded` suite, it draws the public checks alone, and none of that one's cases."""
    settings, public = config.read(folder), graded is not None
    with time_limit(CHECK_SECONDS):
        private = Answers(folder, settings)
    recorder = Recorder(private, graded)
    Collector(folder, settings, recorder, seed, public).run(data)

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
        data=data.name if data else "synthetic data" * bool(settings.data),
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
