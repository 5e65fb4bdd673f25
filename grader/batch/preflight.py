"""Runs that are refused, because they would lose results or grade the wrong files."""

from collections.abc import Collection
from pathlib import Path

from grader import results
from grader.errors import InputError
from grader.freezing import store
from grader.text import one_line

_OR_REPLACE = "Give another folder with --out, or add --replace to overwrite them."


def require_apart(assignment: Path, submissions: Path, out: Path) -> None:
    """Nothing of the grader's may pass for a student's work, or for part of the assignment."""
    elsewhere = "Give a folder outside it with --out."
    cache = "Set MLGRADER_CACHE to a folder outside it."
    for what, inner, outer, remedy in [
        ("the results folder", out, submissions, elsewhere),
        ("the results folder", out, assignment, elsewhere),
        ("the store of cases", store.folder(), submissions, cache),
        ("the store of cases", store.folder(), assignment, cache),
        ("the assignment", assignment, submissions, "Keep the submissions in a folder apart."),
    ]:
        if _is_seen_in(inner.resolve(), outer.resolve()):
            whose = "a student's work" if outer is submissions else "part of the assignment"
            raise InputError(
                f"{what}, {inner}, is inside {outer}, where it would be read as {whose}. {remedy}"
            )


def _is_seen_in(inner: Path, outer: Path) -> bool:
    """Hidden folders are never read."""
    return inner.is_relative_to(outer) and not any(
        part.startswith(".") for part in inner.relative_to(outer).parts
    )


def require_same_class(out: Path, assignment: str, students: Collection[str], one: bool) -> None:
    """A run replaces the folder's results, which is only meant where it is a regrade."""
    if not (out / "results.json").exists():
        return
    try:
        earlier = results.load(out)
    except InputError as error:
        raise InputError(f"{error}\nIt may hold results. {_OR_REPLACE}") from None
    if earlier.assignment != assignment:
        raise InputError(
            f"{out} holds the results of {one_line(earlier.assignment)}, not of {assignment}. "
            + _OR_REPLACE
        )
    total = len(earlier.submissions)
    lost = [each.student for each in earlier.submissions if each.student not in students]
    if total > 1 and (one or len(lost) > total / 2):
        raise InputError(
            f"{out} holds the results of {total} students, and this run would drop {len(lost)} of "
            f"them, such as {one_line(lost[0])}. {_OR_REPLACE}\nTo add a late hand-in, put it "
            "with the class and grade the class again: only what has changed is graded."
        )
