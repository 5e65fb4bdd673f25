"""Single checks: some wrong answer must fail each, and no right one may fail by chance."""

import inspect
import random
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from grader.assignment.case_run import CaseRun
from grader.assignment.suite import Case, Check
from grader.errors import InputError
from grader.feedback import as_text
from grader.scoring.examples import example
from grader.scoring.grader import Grader
from grader.scoring.replay import NEEDS_ATOL, is_undecided
from grader.scripts.script import result_of
from grader.scripts.steps import Answer, Ask, Call, Reply, reply_from
from grader.values import sharing, tables, tensors, wire
from grader.values.arrays import Array
from grader.values.compare import without_rounding
from grader.verify.findings import Finding
from grader.verify.submissions import files_of, named

_CASES = 10  # of a check, the largest, on which each kind of wrong answer is tried
RUNS = 100  # of a random check, for each right solution
_ABOUT_FORM = r"assert.*(isinstance\(|\btype\(|\.dtype == (np|int|float)|\.columns\b)"
_SEEDS = 5  # however many cases it has

Slip = Callable[[Array, np.random.Generator], Array]


def _larger(array: Array, rng: np.random.Generator) -> Array:
    larger: Array = array + (abs(array) + 1) * rng.uniform(1, 3, array.shape)
    return larger


def _shorter(array: Array, _: np.random.Generator) -> Array:
    return array[1:] if array.ndim else array[None]


def _retyped(array: Array, _: np.random.Generator) -> Array:
    return array.astype("f4" if array.dtype == "f8" else "f8")


_SLIPS: list[Slip] = [
    _larger,
    _shorter,
    lambda array, rng: array - (abs(array) + 1) * rng.uniform(2, 1000, array.shape),
    lambda array, _: array * 0,
]


def try_failing(grader: Grader, id: str) -> list[Finding]:
    """The reference's answers are spoilt in one way after another. They reach the check as they
    are, so that it fails by its own assertions, and not only because a form is refused."""
    assignment = grader.assignment
    check = next(check for check in grader.suite.checks if check.id == id)
    if _needs_atol(grader, check):
        return [Finding(f"The check {id}", f"{NEEDS_ATOL}.")]
    is_caught = any(id in v.fails for mistake in grader.suite.mistakes for v in mistake.variants)
    source = inspect.getsource(assignment.tests[id])
    is_about_form = not check.options.exact and re.search(_ABOUT_FORM, source)
    remark = f"asserts a type or an order, which may need exact=True: {id}" * bool(is_about_form)
    if is_caught or not re.search("assert|expect|raises", source):  # or it only must not raise
        return [Finding(id, remark=remark)]
    # A NaN is unequal even to itself, so it would fail a check that says nothing.
    slips = _SLIPS + [lambda array, _: array * np.nan] * bool(re.search("nan|finite", source))
    # An array's dtype is made the reference's, unless that is a particular one.
    slips += [_retyped] * bool(
        check.options.exact or re.search(r"torch|(int|float)[1-3]|int8", source)
    )
    for slip, case in product(slips, check.cases[-_CASES:]):
        private = assignment.answers
        sides = _spoilt(private.local().ask, slip), private.local().ask, None
        try:
            if CaseRun(check.options, private.kind_of, *sides, case).run(assignment.bodies[id]):
                return [Finding(id, remark=remark)]
        except Exception:
            return [Finding(id, remark=remark)]
    advice = (
        "To see changes to arguments it needs in_place=True, to compare two calls random=True, and "
        "to see types exact=True. If it is sound, add a known mistake that it catches."
    )
    return [Finding(f"The check {id}", f"passes every wrong answer that was tried. {advice}")]


def _needs_atol(grader: Grader, check: Check) -> bool:
    """Whether an exact 0, where the reference has next to 0, would get no score."""
    local = grader.assignment.answers.local()

    def ask(call: Call, answer: Answer | None) -> Reply:
        reply = local.ask(call, answer)
        if reply.failure:
            return reply
        return reply_from(wire.encode(without_rounding(reply.value, 1e-14), lossy=True))

    with suppress(Exception):  # which the other trials report
        found = (grader.assignment.run(check, c, ask) for c in check.cases if not c.is_script)
        return any(map(is_undecided, filter(None, found)))
    return False


def _spoilt(ask: Ask, slip: Slip) -> Ask:
    def spoilt(call: Call, answer: Answer | None) -> Reply:
        rng = np.random.default_rng(random.Random(call.key + call.arguments).getrandbits(64))
        reply = ask(call, answer and partial(_many_times, answer))
        result = None if reply.failure else _with(result_of(call, reply.value), slip, rng)
        if call.in_place:  # it changes every argument, or none
            parts = sharing.parts(tuple(wire.decode(call.arguments))) if slip is _larger else ()
            sent = partial(wire.encode, lossy=True)
            result = (
                result,
                {
                    ("argument", call.number, *at): sent(_with(part, slip, rng))
                    for at, part in parts
                },
            )
        return reply_from(wire.encode(result, lossy=True, instead=wire.links))

    return spoilt


def _many_times(answer: Answer, step: Call, back: Answer | None) -> bytes:
    """For a check that counts the calls of its callback."""
    for _ in range(20):
        answer(step, back)
    return answer(step, back)


def _with(value: Any, slip: Slip, rng: np.random.Generator) -> Any:
    if tensors.is_tensor(value):
        spoilt = tensors.torch().as_tensor(slip(tensors.numbers(value), rng))
        return spoilt.requires_grad_(value.requires_grad and spoilt.is_floating_point())
    if tables.is_table(value):
        return value.map(lambda cell: _with(cell, slip, rng)).iloc[slip is _shorter :]
    if isinstance(value, bool | str):
        return not value if isinstance(value, bool) else f"?{value[::-1]}"
    if isinstance(value, np.ndarray | int | float) and np.asarray(value).dtype.kind in "fiuc":
        return slip(np.asarray(value), rng)[()]
    if isinstance(value, np.ndarray):
        return np.array(_with(value.tolist(), slip, rng))
    if isinstance(value, dict):
        return {key: _with(item, slip, rng) for key, item in value.items()} if value else {"?": 1}
    if isinstance(value, list | tuple | set | frozenset):
        items = [_with(item, slip, rng) for item in value] or [1]
        return type(value)(
            items[slip is _shorter :] if not isinstance(value, set | frozenset) else map(str, items)
        )
    if isinstance(value, wire.Link | wire.Opaque):  # another object, of no known class
        return wire.Opaque(getattr(value, "type_name", "object"))
    return 1


def try_chance(grader: Grader, trial: tuple[str, Path]) -> list[Finding]:
    """One random check, on one right solution, with other seeds than those of grading."""
    id, path = trial
    check = next(check for check in grader.suite.checks if check.id == id)
    subject, runs = f"The check {id}", list(_runs(check))
    try:
        with grader.student(files_of(grader, path)) as student:
            found = [grader.assignment.run(check, case, student.ask, salt) for case, salt in runs]
            syntax = student.language(check.functions[0]).syntax
    except InputError as error:
        return [Finding(f"{subject}, on {named(grader, path)},", skipped=str(error))]
    if not (failures := list(filter(None, found))):
        return [Finding(subject)]
    fault = (
        f"fails {named(grader, path)} on {len(failures)} of {len(runs)} runs with other seeds. "
        "Allow more room, or use more draws, so that a right answer cannot fail by chance."
    )
    return [
        Finding(
            subject,
            fault,
            as_text(example(failures[0], check, grader.suite.functions, syntax)),
        )
    ]


def _runs(check: Check) -> Iterator[tuple[Case, bytes]]:
    for number in range(max(_SEEDS, RUNS // len(check.cases))):
        yield from ((case, b"%d" % number) for case in check.cases)
