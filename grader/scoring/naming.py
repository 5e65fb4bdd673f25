"""Naming a mistake by its behaviour. No match, no guess."""

from typing import Any

import numpy as np

from grader.assignment.suite import Suite, Variant
from grader.files import content_hash
from grader.scoring.replay import Verdict
from grader.values import tensors, wire
from grader.values.compare import accepts, same

_PATTERN_CASES = 8


def mistakes(suite: Suite, function: str, verdicts: list[Verdict]) -> list[str]:
    """The known mistakes that answer as the student does, on every case that either fails."""
    own = [v for v in verdicts if function in v.check.functions and v.check.names_mistakes]
    if all(verdict.passed for verdict in own):
        return []
    known = [(m.id, v) for m in suite.mistakes if m.function == function for v in m.variants]
    if exact := [id for id, variant in known if _matches(suite, variant, own)]:
        return list(dict.fromkeys(exact))
    # Where part of an answer is free, as an eigenvector's sign is, only the rest can match.
    alike = {id for id, variant in known if _fails_alike(variant, own)}
    return list(alike) if len(alike) == 1 else []


def _fails_alike(variant: Variant, verdicts: list[Verdict]) -> bool:
    """Whether the same cases fail, each because `expect` was given the same wrong value."""
    decisive = [verdict for verdict in verdicts if not verdict.check.options.ties]
    for verdict in decisive:
        fails = variant.fails.get(verdict.check.id, {})
        if fails.keys() != verdict.failures.keys():
            return False
        for number, refused in fails.items():
            compared = verdict.failures[number].comparison
            if not (compared and refused):
                return False
            wrong = compared._replace(expected=wire.decode(refused))
            is_near = verdict.check.options.random and accepts(wrong, compared.got)
            if not (is_near or same(compared.got, wrong.expected)):
                return False
    return any(verdict.failures for verdict in decisive)


def _matches(suite: Suite, variant: Variant, verdicts: list[Verdict]) -> bool:
    decisive = [verdict for verdict in verdicts if not verdict.check.options.ties]
    if not any(verdict.check.id in variant.fails for verdict in decisive):
        decisive = verdicts
    returned = failed = False
    for verdict in decisive:
        fails = variant.fails.get(verdict.check.id, {})
        if bool(fails) != bool(verdict.failures):
            return False
        for number in sorted({*fails, *verdict.failures}):
            failed = True
            case = verdict.check.cases[number]
            # The other steps of a script only lead up to the mistake, and may be theirs to lay out.
            telling = [i for i in case.student if i in variant.answers or not case.is_script]
            if not telling or (
                case.is_script and (number in fails) != (number in verdict.failures)
            ):
                return False
            for index in telling:
                call, answer = suite.calls[index], variant.answers.get(index, suite.answers[index])
                reply = verdict.replies.get(call)
                if reply is None or (answer is None) != bool(reply.failure):
                    return False
                if answer is not None and not same(reply.value, wire.decode(answer)):
                    return False
                returned |= answer is not None
        # Raising on the same cases is evidence only where there are others on which it does not.
        returned |= len(fails) < len(verdict.check.cases)
    return failed and returned


def pattern(verdicts: list[Verdict]) -> str:
    """A tag that students share if they fail the same cases with the same answers."""
    evidence: list[object] = []
    for verdict in verdicts:
        if verdict.check.options.ties or verdict.check.options.random or not verdict.failures:
            continue
        evidence += [verdict.check.id, list(verdict.failures)]
        for failure in list(verdict.failures.values())[:_PATTERN_CASES]:
            steps = failure.calls[-1:] if failure.returned else failure.calls
            evidence += [reply.failure or _rounded(reply.value) for _, reply in steps]
    return content_hash(repr(evidence).encode())[:12] if evidence else ""


def _rounded(value: Any) -> list[str]:
    if tensors.is_tensor(value):
        value = tensors.numbers(value)
    if isinstance(value, np.ndarray):
        value = value.ravel()[:20].tolist()
    if isinstance(value, list | tuple):
        return [text for item in value[:20] for text in _rounded(item)]
    return [
        f"{wire.rounded(value) + 0.0:.5g}" if isinstance(value, int | float) else str(value)[:500]
    ]
