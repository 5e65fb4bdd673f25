"""Feedback as parts, which each report lays out for itself."""

import textwrap
from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct

HIDDEN_CHECK = "A hidden check"


class Role(StrEnum):
    HINT = "hint"  # of a known mistake
    TEXT = "text"
    CREDIT = "credit"  # what a known mistake keeps, which the policy may change afterwards
    HEADING = "heading"  # of the parts below it, up to the next hint, text or heading
    CALL = "call"
    EXPECTED = "expected"
    GOT = "got"  # what the call above it returned, whole
    COMPARED = "compared"  # a value that the check made from what was returned,
    WITH = "with"  # and the one that it needed
    LINE = "line"  # of their code, with its place, that a small edit would mend
    TRACEBACK = "traceback"
    PRINTED = "printed"
    CHECK = "check"  # the title of one that failed
    VERBATIM = "verbatim"  # lines to show as they are


class FeedbackPart(Struct, frozen=True):
    role: Role
    text: str


def failed_checks(titles: list[str], hidden: int, of: int) -> list[FeedbackPart]:
    titles = titles + [HIDDEN_CHECK] * hidden
    count = "its one check" if of == 1 else f"{len(titles)} of {of} checks"
    heading = FeedbackPart(Role.HEADING, f"Failed {count}:")
    return [heading, *(FeedbackPart(Role.CHECK, title) for title in titles)]


def as_text(parts: Iterable[FeedbackPart], width: int | None = None) -> str:
    """Without a `width`, a paragraph is one line. Code is never wrapped."""
    lines = []
    for part in parts:
        role, text = part.role, part.text
        if role in (Role.HINT, Role.TEXT, Role.CREDIT, Role.HEADING):
            lines += ["", wrapped(text, width) if width else text]
        elif role is Role.VERBATIM:
            lines += ["", text]
        elif role in (Role.EXPECTED, Role.GOT, Role.COMPARED, Role.WITH):
            lines.append(f"  {role:<10}{text}")
        else:
            before = {Role.CHECK: "- ", Role.TRACEBACK: "\n"}.get(role, "")
            lines.append(textwrap.indent(before + text, "  "))
    return "\n".join(lines).strip("\n")


def wrapped(text: str, width: int) -> str:
    return textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
