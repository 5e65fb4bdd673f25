"""Assertions that could never fail, since they are about what stays in the student's process."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cache
from types import CodeType, FrameType
from typing import Any

from grader.scripts import paths
from grader.scripts.callbacks import Ungradable
from grader.scripts.copies import extends_a_library
from grader.scripts.remote import Remote
from grader.scripts.script import Side
from grader.values import classes, sharing

_WATCHES = {
    r"""\bwarns\(|\brecwarn\b|(filterwarnings|simplefilter)\(\s*["']error""": "warnings",
    r"""\b(errstate|seterr)\([^)]*["']raise""": "NumPy's error settings",
    r"\bredirect_std|\bcap(sys|fd)\b": "what a function prints",
}


def unseen_by(test: Any) -> str:
    """What the check counts on that does not cross between processes, if anything."""
    source = inspect.getsource(test)
    return next((what for pattern, what in _WATCHES.items() if re.search(pattern, source)), "")


def require_no_type_test(test: Any) -> None:
    """Of a check that holds objects of the code's."""
    if re.search(
        r"(?<![.\w])type\(.*\)(\.__name__|\s+(is|==|!=|in|not in)\s)", inspect.getsource(test)
    ):
        raise Ungradable("`type` of an object sees only its handle. Use `isinstance`")


def require_reachable(arguments: list[Any]) -> None:
    if text := paths.unreachable(paths.marked(arguments, always=True)):
        raise Ungradable(paths.UNREACHABLE.format(text))


def require_no_look_back(arguments: list[Any]) -> None:
    """During a call that gets copies: no later assertion may be about these arguments alone."""
    frame = inspect.currentframe()
    while frame and frame.f_globals["__name__"].startswith("grader."):
        frame = frame.f_back
    if frame is None or classes.is_library(frame.f_globals["__name__"]):
        return
    parts = (part for _, part in sharing.parts(tuple(arguments)))
    # A tensor's gradient does come back.
    copied = {id(part) for part in parts if not getattr(part, "requires_grad", False)}
    copied |= {id(value) for value in arguments if _is_library_object(value)}
    passed = frozenset(name for name, value in frame.f_locals.items() if id(value) in copied)
    if passed and (
        found := _looked_back_at(frame.f_code, frame.f_lineno, passed, _sides_in(frame))
    ):
        raise Ungradable(
            f"the call gets a copy of {found}, so the later assertion about {found} can never "
            "fail. Give the check in_place=True, or put that assertion before the call"
        )


def _is_library_object(value: Any) -> bool:
    """Such as a model, whose weights the code may change."""
    kind = type(value)
    is_model = hasattr(kind, "fit") or hasattr(kind, "state_dict")
    return is_model and (classes.is_library(kind.__module__) or extends_a_library(value))


def _sides_in(frame: FrameType) -> frozenset[str]:
    return frozenset(
        name for name, value in frame.f_locals.items() if type(value) in (Side, Remote)
    )


@cache
def _looked_back_at(
    code: CodeType, line: int, passed: frozenset[str], sides: frozenset[str]
) -> str:
    """The first of `passed` that an assertion below `line` names, with nothing from the code."""
    try:
        lines, first = inspect.getsourcelines(code)
        tree = ast.parse(textwrap.dedent("".join(lines)))
    except (OSError, SyntaxError):  # as for a lambda in the middle of a statement
        return ""
    statements = [node for node in ast.walk(tree.body[0]) if isinstance(node, ast.stmt)]
    from_the_code = set(sides)
    for _ in range(3):  # a loop may carry a result up to an earlier line
        for statement in statements:
            if _names(statement) & from_the_code and not isinstance(statement, ast.FunctionDef):
                from_the_code.update(_set_by(statement))
    for statement in statements:
        names = _names(statement)
        is_later = statement.lineno + first - 1 > line
        if is_later and _is_assertion(statement) and not names & from_the_code and names & passed:
            return min(names & passed)
    return ""


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _set_by(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.Assign(targets):
            yield from (name for target in targets for name in _names(target))
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.For(target):
            yield from _names(target)
        case ast.Expr(
            ast.Call(ast.Attribute(ast.Name(name), "append" | "add" | "extend" | "update"))
        ):
            yield name


def _is_assertion(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(function)):
            return ast.unparse(function).rpartition(".")[2].startswith(("expect", "assert"))
    return isinstance(statement, ast.Assert)
