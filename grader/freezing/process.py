"""The process that makes an assignment's Suite: its cases, frozen with the reference's answers."""

import gc
import sys
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import structs

from grader.assignment import config, suite
from grader.assignment.answers import Answers
from grader.assignment.authors_code import time_limit
from grader.assignment.data import beside_the_code
from grader.assignment.declarations import declared
from grader.assignment.reference import STARTER
from grader.assignment.suite import Check, Suite
from grader.errors import GraderError, InputError
from grader.files import files_in
from grader.freezing import soundness
from grader.freezing.earlier import Earlier
from grader.freezing.mistakes import observe
from grader.freezing.pytest_session import CHECK_SECONDS, Collector
from grader.freezing.recording import Recorder
from grader.languages.known import LANGUAGES
from grader.languages.sources import Course, Function
from grader.sandbox import frames
from grader.sandbox.child import die_with_parent
from grader.sandbox.launch import MB
from grader.scripts.script import result_of
from grader.values import tables, tensors, wire
from grader.values.wire import Link, Opaque, Raised

_GIVEN_MB, _GIVEN_FILES = 32, 500  # which leaves the code room in its scratch folder


def main() -> None:
    """Writes the Suite to its standard output or, with exit status 2 or 3, what is wrong."""
    die_with_parent()
    folder, data, seed, graded, earlier = sys.argv[1:]
    with frames.claim_pipes()[1] as out, np.errstate(all="ignore"):
        try:
            avoid, before = suite.load(Path(graded)) if graded else None, None
            with suppress(InputError):  # it is damaged, or another run has removed it
                before = suite.load(Path(earlier)) if earlier else None
            frozen = freeze(Path(folder), Path(data) if data else None, seed, avoid, before)
            out.write(suite.encode(frozen))
        except (InputError, GraderError) as error:
            out.write(str(error).strip().encode(errors="replace"))
            sys.exit(error.status)
    gc.freeze()  # or Python would go through all that was made, while the author waits


def freeze(
    folder: Path, data: Path | None, seed: str, graded: Suite | None, before: Suite | None = None
) -> Suite:
    """With a `graded` suite, it draws the public checks alone, and none of that one's cases.

    `before` was drawn in the same way from another version of the assignment. It only saves time.
    """
    settings = config.read(folder)
    beside = beside_the_code(folder, settings, data)
    with time_limit(CHECK_SECONDS):
        private = Answers(folder, settings, beside)
    recorder = Recorder(private, lambda: Answers(folder, settings, beside, b"again"), graded)
    earlier = Earlier(before, recorder)
    Collector(recorder, earlier, seed, public=graded is not None).run(data)

    checks, dependencies = [*recorder.checks.values()], recorder.dependencies.values()
    names = [*settings.names, *(name for needs in dependencies for name in needs.names)]
    if graded:  # which has seen every check
        functions, course = graded.functions, graded.course
    else:
        functions = {
            name: declared(private.reference, settings, name, private.kinds[name])
            for name in settings.names
        }
        helpers = sorted({name for needs in dependencies for name in needs.helpers})
        course = Course([*LANGUAGES], _starter(folder, beside), helpers, beside)
    frozen = Suite(
        name=folder.name,
        config=settings,
        data=data.name if data else "synthetic data" * bool(settings.data),
        functions=functions,
        kinds={name: kind for name in names if (kind := private.kind_of(name))},
        course=course,
        python_only=graded.python_only if graded else "",
        calls=recorder.calls,
        answers=recorder.answers,
        checks=checks,
        mistakes=[observe(recorder, earlier, mistake) for mistake in private.mistakes],
    )
    if graded:
        mistakes = [structs.replace(mistake, digest="") for mistake in frozen.mistakes]
        answers = _without_secrets(frozen.answers, checks)
        return structs.replace(frozen, answers=answers, mistakes=mistakes)
    frozen.dependencies = recorder.dependencies
    frozen.functions = {name: _as_used(frozen, f) for name, f in frozen.functions.items()}
    frozen.python_only = soundness.python_only(frozen)
    languages = settings.languages or (["python"] if frozen.python_only else [*LANGUAGES])
    frozen.course = structs.replace(frozen.course, languages=languages)
    soundness.require_sound(folder, frozen)
    return frozen


def _starter(folder: Path, beside: Mapping[str, bytes]) -> dict[str, bytes]:
    files = files_in(folder / STARTER)
    size = sum(path.stat().st_size for path in files.values()) + sum(map(len, beside.values()))
    if size > _GIVEN_MB * MB or len(files) > _GIVEN_FILES:
        raise InputError(
            f"{folder}: every hand-in is run with the starter, and its variables with the data "
            f"too. Together they may have {_GIVEN_MB} MB and {_GIVEN_FILES} files."
        )
    return {name: path.read_bytes() for name, path in files.items()}


def _as_used(frozen: Suite, function: Function) -> Function:
    """With what only the checks' calls of it can tell."""
    steps = [
        (c, a) for c, a in zip(frozen.calls, frozen.answers, strict=True) if c.is_of(function.top)
    ]
    own = [(call, answer) for call, answer in steps if call.operation == "call"]
    values = (result_of(call, wire.decode(answer)) for call, answer in reversed(own))
    value = next((value for value in values if not isinstance(value, wire.Raised)), None)
    outputs = len(value) if isinstance(value, tuple) and value else 1
    in_place = any(call.in_place for call, _ in steps)
    return structs.replace(
        function,
        outputs=outputs,
        output_names=function.output_names * (len(function.output_names) == outputs),
        by_script=function.by_script or in_place or all(call.key for call, _ in own),
        in_place=in_place,
        word_lists=sorted(
            {
                position
                for call, _ in own
                for position, value in enumerate(wire.decode(call.arguments))
                if type(value) is list and any(type(item) is str for item in value)
            }
        ),
    )


def _without_secrets(recorded: list[bytes], checks: list[Check]) -> list[bytes]:
    """A public check with no weight keeps the shape of the answer, and not the answer."""
    telling = {
        index
        for check in checks
        for case in check.cases
        for index in (case.student if check.options.weight else []) + case.reference
    }
    return [
        answer
        if index in telling
        else wire.encode(_blank(wire.decode(answer)), lossy=True, instead=wire.links)
        for index, answer in enumerate(recorded)
    ]


def _blank(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)([*map(_blank, value)])
    if isinstance(value, dict):
        return {key: _blank(item) for key, item in value.items()}
    if tables.is_table(value):
        return value.iloc[:0].reset_index(drop=True)
    if tensors.is_tensor(value):
        return value.detach().new_zeros(value.shape).requires_grad_(value.requires_grad)
    if isinstance(value, Link | Opaque | Raised | date):
        return date.min if isinstance(value, date) else value
    return np.zeros_like(value) if isinstance(value, np.ndarray) else type(value)()
