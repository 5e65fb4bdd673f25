"""Telling an author why a check fails on the reference, though it may well pass in one process."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

from grader.authoring import CheckOptions
from grader.scripts.script import result_of
from grader.scripts.steps import Call, Reply
from grader.text import shortened
from grader.values import sharing
from grader.values.wire import Opaque


def of_failure(
    error: Exception, steps: list[tuple[Call, Reply]], options: CheckOptions, test: Any
) -> Iterator[str]:
    call, reply = steps[-1]
    if not str(error):
        last = shortened(" ".join(repr(result_of(call, reply.value)).split()), 300)
        yield f"its last answer, of {call.function}, was {last}"
    if isinstance(error, FileNotFoundError):
        yield "the code finds a file only by a Path, and what it writes needs in_place=True."
        return
    if isinstance(error, AttributeError):
        if any(call.pickles for call, _ in steps):
            yield "of a library's object, only plain data comes back, and only with in_place=True."
        return
    may_change = (
        reply.changed
        or call.pickles
        or (call.key and sharing.paths_in(call.arguments))
        or call.is_look
        for call, reply in steps
    )
    if not options.in_place and any(may_change):
        yield "changes to arguments and attributes come back only with in_place=True."
    if any(isinstance(reply.value, Opaque) for _, reply in steps):
        yield "`type`, `vars` and `hash` of an object see only its handle."
    if options.random and (advice := seeds_in_vain(test)):
        yield advice


def seeds_in_vain(test: Any) -> str:
    """Advice, if the check sets a seed."""
    advice = (
        "A seed that a check sets does not reach the code, since right answers may draw in any "
        "order. Pass in what is random, or give both sides the same weights."
    )
    return advice * bool(re.search(r"seed\(", inspect.getsource(test)))
