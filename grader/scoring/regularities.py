"""What a function's wrong answers have in common, where the numbers alone show it.

Each statement holds for every call of the visible checks, and rests on several different ones.
"""

from contextlib import suppress
from typing import Any, NamedTuple

from grader.assignment.suite import Suite
from grader.scoring import input_kinds, relations
from grader.scoring.relations import GotAndRight
from grader.scoring.replay import Verdict
from grader.scripts.steps import Reply
from grader.values import wire
from grader.values.compare import same
from grader.values.forms import conform
from grader.values.mismatch import Mismatch, place


class _Answer(NamedTuple):
    arguments: dict[str, Any]  # by parameter
    got: Any  # in the form of `right`, as far as it goes into that. None where it raised
    right: Any
    failed: bool  # a case that makes this call
    is_free: bool  # its check does not compare it plainly with the reference's


def noticed(suite: Suite, name: str, verdicts: list[Verdict]) -> str:
    """A sentence or two, or nothing."""
    visible = [verdict for verdict in verdicts if not verdict.check.options.hidden]
    answers = _answers(suite, name, visible)
    failures = [failure for verdict in visible for failure in verdict.failures.values()]
    refused = {failure.output for failure in failures if failure.returned}
    sentences = _of_outputs([answer for answer in answers if not answer.is_free], refused)
    calls = [(a.arguments, a.failed and (a.is_free or not same(a.got, a.right))) for a in answers]
    if kind := input_kinds.shared(calls):
        sentences.append(f"It goes wrong only where {kind}.")
    return " ".join(sentences)


def _answers(suite: Suite, name: str, verdicts: list[Verdict]) -> list[_Answer]:
    answers: dict[tuple[int, bool], _Answer] = {}
    for verdict in verdicts:
        options = verdict.check.options
        is_free = options.ties or options.random or options.any_size or options.exact
        is_free = is_free or not options.weight
        for number, case in enumerate(verdict.check.cases):
            for index in case.student:
                call, key = suite.calls[index], (index, is_free)
                is_its = call.function == name and call.operation in ("call", "apply", "read")
                if is_its and not call.in_place and (reply := verdict.replies.get(call)):
                    failed = number in verdict.failures or (key in answers and answers[key].failed)
                    answers[key] = _Answer(*_values(suite, name, index, reply), failed, is_free)
    return list(answers.values())


def _values(suite: Suite, name: str, index: int, reply: Reply) -> tuple[dict[str, Any], Any, Any]:
    call, right, got = suite.calls[index], wire.decode(suite.answers[index]), reply.value
    by_position, by_name = call.split(wire.decode(call.arguments)[call.operation == "apply" :])
    arguments = dict(zip(suite.functions[name].parameters, by_position, strict=False)) | by_name
    with suppress(Mismatch):
        got = None if reply.failure else conform(got, right, any_size=True)
    return arguments, got, right


def _of_outputs(answers: list[_Answer], refused: set[int | None]) -> list[str]:
    """`refused` has the outputs that some check has wanted to be the reference's, and None for the
    whole result. Any other may be free, as the sign of an eigenvector is."""
    if not refused or any(not answer.failed and answer.got is None for answer in answers):
        return []
    if not any(isinstance(answer.right, tuple) for answer in answers):
        relation = relations.between([GotAndRight(a.arguments, a.got, a.right) for a in answers])
        return [f"Every answer {relation}."] * bool(relation)
    counts = {len(v) if isinstance(v, tuple) else 0 for a in answers for v in (a.got, a.right)}
    if len(counts) > 1:
        return []
    if counts == {2} and answers[2:] and all(same(a.got[::-1], a.right) for a in answers):
        return ["The two values of the result are in the wrong order."]
    sentences = []
    for key in range(counts.pop()):
        pairs = [
            GotAndRight(answer.arguments, answer.got[key], answer.right[key]) for answer in answers
        ]
        if key not in refused and all(same(pair.got, pair.right) for pair in pairs):
            sentences.append(f"The {place((), key)} of the result is right.")
        elif refused & {key, None} and (relation := relations.between(pairs)):
            sentences.append(f"In every result, the {place((), key)} {relation}.")
    return sentences
