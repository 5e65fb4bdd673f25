"""Every mutant of the reference must fail a check, or be listed in equivalents.toml."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, structs

from grader import settings
from grader.assignment.reference import as_hand_in
from grader.assignment.suite import Suite
from grader.errors import GraderError, InputError
from grader.results import Status
from grader.scoring.grader import Files, Grader
from grader.verify import mutator
from grader.verify.findings import Finding
from grader.verify.mutator import Change, Mutant

FILE = "equivalents.toml"
_BRIEF_SECONDS = 1.0


class MutantResult(NamedTuple):
    caught_by: str = ""  # a check's id
    out_of_time: bool = False
    broke: str = ""  # a check that raised an error of its own, while none failed


class _Equivalent(Struct, forbid_unknown_fields=True):
    function: str
    line: str
    mutant: str
    reason: str


class _File(Struct, forbid_unknown_fields=True):
    equivalent: list[_Equivalent] = []


def of(folder: Path, suite: Suite) -> list[Mutant]:
    """Those of the solution's files, but for the lines that the starter gives to students."""
    files = as_hand_in(folder)
    # Any statement may count for a variable or a program, or for a function in another file.
    whole = len(files) > 1 or any(q.variables or q.programs for q in suite.config.questions)
    given = {line for source in suite.course.starter.values() for line in _lines(source)}
    lines = {path: _lines(source) for path, source in files.items() if path.endswith(".py")}
    return [
        replace(mutant, path=path)
        for path in lines
        for mutant in mutator.mutants(files[path], suite.functions, whole=whole)
        if lines[path][mutant.line_number - 1] not in given
    ]


def _lines(source: bytes) -> list[bytes]:
    return [line.strip() for line in source.splitlines()]


def equivalents(folder: Path) -> list[Change]:
    """The mutants that the author has found to be right answers."""
    path = folder / FILE
    entries = settings.read(path, _File).equivalent if path.exists() else []
    for entry in entries:
        if not entry.reason.strip():
            raise InputError(
                f"{path}: give the reason why `{entry.mutant}` in {entry.function} is right too."
            )
    return [Change(entry.function, entry.line, entry.mutant) for entry in entries]


def entry(change: Change) -> str:
    """The text to paste. A JSON string is a TOML string too."""
    values = change._asdict() | {"reason": ""}
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items()]
    return "\n".join(["[[equivalent]]", *lines])


def try_mutant(grader: Grader, mutant: Mutant, marked: Collection[Change]) -> list[Finding]:
    """Nothing where the reference itself fails, since every mutant would seem to be caught."""
    if (seconds := _call_seconds(grader)) is None:
        return []
    if is_marked := mutant.change in marked:
        seconds = grader.rules.limits.call_seconds
    result = _run(grader, {mutant.path: mutant.source.encode()}, mutant.reaches, seconds)
    diff = _diff(mutant.change)
    subject = f"A mutant of {mutant.change.function} ({mutant.path}, line {mutant.line_number})"
    if result.broke:
        fault = f"breaks the check {result.broke}. A student with this answer would get no score."
        return [Finding(subject, fault, diff)]
    if not (is_marked or result.caught_by):
        advice = f"Strengthen a check. Or, if this is right too, add to {FILE}:"
        detail = "\n\n".join([diff, advice, entry(mutant.change)])
        return [Finding(subject, "passes every check.", detail)]
    if is_marked and result.caught_by:
        fault = (
            f"is listed in {FILE}, but fails {result.caught_by}. Delete the entry or, "
            "if the mutant is right, make the check accept it."
        )
        return [Finding(subject, fault, diff)]
    caught = "out of time" if result.out_of_time else "caught by a case"
    return [Finding(subject, remark="marked as equivalent" if is_marked else caught)]


def stale(marked: Collection[Change], mutants: Collection[Mutant]) -> Iterator[Finding]:
    made = {mutant.change for mutant in mutants}
    for change in marked:
        if change not in made:
            fault = f"is stale: {change.function} no longer has this mutant. Delete the entry."
            yield Finding(f"An entry of {FILE}", fault, _diff(change))


@cache
def _call_seconds(grader: Grader) -> float | None:
    """How long to wait for a mutant: less than for a student, if the reference is quick."""
    full = grader.rules.limits.call_seconds
    brief = min(_BRIEF_SECONDS, full)
    for tried, seconds in [(brief / 4, brief), (full, full)]:
        if _run(grader, {}, list(grader.suite.functions), tried) == MutantResult():
            return seconds
    return None


def _run(grader: Grader, changed: Files, functions: Sequence[str], seconds: float) -> MutantResult:
    """Run the checks that count for `functions`, as far as the first case that fails."""
    checks = {c.id: c for f in functions for c in grader.suite.checks if f in c.functions}
    limits, broke = structs.replace(grader.rules.limits, call_seconds=seconds), ""
    files = {**as_hand_in(grader.assignment.folder), **changed}
    with Grader(grader.assignment, grader.sandbox, limits).student(files) as student:
        for check in checks.values():
            for case in check.cases if check.options.weight else []:
                try:
                    if failure := grader.assignment.run(check, case, student.ask):
                        return MutantResult(check.id, failure.status is Status.OUT_OF_TIME)
                except GraderError:
                    raise
                except Exception as error:
                    broke = broke or f"{check.id} ({type(error).__name__}: {error})"
    return MutantResult(broke=broke)


def _diff(change: Change) -> str:
    return f"- {change.line}\n+ {change.mutant}"
