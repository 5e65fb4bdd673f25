"""Every mutant of the reference must fail a check, or be marked as equivalent.

A mutant may hang, or take all the memory there is, so it runs in the sandbox as a submission does.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from grader.assignment.answers import SOLUTION
from grader.checking.student import Sandboxed
from grader.errors import GraderError
from grader.languages.sources import Program, Source
from grader.results import Status
from grader.verify import equivalents
from grader.verify.findings import Finding
from grader.verify.lab import Lab
from grader.verify.mutator import Change, Mutant

_BRIEF_SECONDS = 1.0


class Fate(NamedTuple):
    caught_by: str = ""  # a check's id
    out_of_time: bool = False
    broke: str = ""  # a check that raised an error of its own, while none failed


def call_seconds(lab: Lab) -> float | None:
    """How long to wait for a mutant's call: less than for a student's, if the reference is quick.

    None where the reference itself fails, since every mutant would then seem to be caught.
    """
    source, limit = (lab.folder / SOLUTION).read_text("utf-8-sig"), lab.suite.config.limits
    brief = min(_BRIEF_SECONDS, limit.call_seconds)
    for trial, seconds in [(brief / 4, brief), (limit.call_seconds, limit.call_seconds)]:
        if fate(lab, source, list(lab.suite.functions), trial) == Fate():
            return seconds
    return None


def fate(lab: Lab, source: str, functions: Sequence[str], seconds: float) -> Fate:
    """Run the checks that count for `functions`, as far as the first case that fails."""
    suite, broke = lab.suite, ""
    checks = {c.id: c for f in functions for c in suite.checks if f in c.functions}
    file = Source(path=SOLUTION, language="python", text=source, runnable=source, definitions={})
    program = Program(sources={SOLUTION: file}, defined_in=dict.fromkeys(suite.functions, SOLUTION))
    limits = structs.replace(suite.config.limits, call_seconds=seconds)
    with Sandboxed(program, structs.replace(suite.rules, limits=limits), lab.sandbox) as student:
        for check in checks.values():
            for case in check.cases if check.options.weight else []:
                try:
                    if failure := lab.exam.run(check, case, student.ask):
                        return Fate(check.id, failure.status is Status.OUT_OF_TIME)
                except GraderError:
                    raise
                except Exception as error:
                    broke = broke or f"{check.id} ({type(error).__name__}: {error})"
    return Fate(broke=broke)


def finding(mutant: Mutant, fate: Fate, marked: Collection[Change]) -> Finding:
    change = mutant.change
    subject = f"A mutant of {change.function} ({SOLUTION}, line {mutant.line_number})"
    if fate.broke:
        fault = f"breaks the check {fate.broke}. A student with this answer would get no score."
        return Finding(subject, fault, _diff(change))
    if change not in marked and not fate.caught_by:
        advice = f"Strengthen a check. Or, if this is right too, add to {equivalents.FILE}:"
        detail = "\n\n".join([_diff(change), advice, equivalents.entry(change)])
        return Finding(subject, "passes every check.", detail)
    if change in marked and fate.caught_by:
        fault = (
            f"is listed in {equivalents.FILE}, but fails {fate.caught_by}. Delete the entry or, "
            "if the mutant is right, make the check accept it."
        )
        return Finding(subject, fault, _diff(change))
    if change in marked:
        return Finding(subject, remark="marked as equivalent")
    return Finding(subject, remark="out of time" if fate.out_of_time else "caught by a case")


def stale(marked: Collection[Change], mutants: Collection[Mutant]) -> Iterator[Finding]:
    made = {mutant.change for mutant in mutants}
    for change in marked:
        if change not in made:
            fault = f"is stale: {change.function} no longer has this mutant. Delete the entry."
            yield Finding(f"An entry of {equivalents.FILE}", fault, _diff(change))


def _diff(change: Change) -> str:
    return f"- {change.line}\n+ {change.mutant}"
