"""Mutants of a Python file: copies with one small change, of the kind that a slip makes."""

import ast
from collections.abc import Collection, Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from grader.assignment import excerpts

N = TypeVar("N", bound=ast.AST)

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
_OPPOSITES = [
    ("min", "max"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("any", "all"),
    ("sum", "mean"),
    ("var", "std"),
    ("log", "log2"),
    ("floor", "ceil"),
    ("zeros", "ones"),
    ("zeros_like", "ones_like"),
]
_FUNCTIONS = dict(_OPPOSITES) | {b: a for a, b in _OPPOSITES} | {"log1p": "log", "median": "mean"}
_FORGOTTEN = {"abs", "sqrt", "exp", "round", "sorted", "sort", "unique"}
# Nothing in these decides an answer to a valid input.
_LEFT_ALONE = (ast.Assert, ast.Raise, ast.JoinedStr)
_NOT_CODE = {"annotation", "returns", "decorator_list"}


class Change(NamedTuple):
    """Names a mutant. It holds no line number, comment or layout, so other edits leave it be."""

    function: str  # or the constant or class that is changed
    line: str
    mutant: str


@dataclass(frozen=True)
class Mutant:
    change: Change
    line_number: int
    source: str  # the whole file
    reaches: list[str]  # the functions that can run the changed code, nearest first
    path: str = ""  # of the file, among the solution's


def mutants(source: bytes, functions: Collection[str], *, whole: bool = False) -> list[Mutant]:
    """Every mutant of the code that `functions` use or, if `whole`, of all of it."""
    body = ast.parse(source).body
    needs = {name: excerpts.needed(body, [name.partition(".")[0]]) for name in functions}
    texts = [ast.unparse(statement) for statement in body]
    found: dict[Change, Mutant] = {}
    for place, statement in enumerate(body):
        users = [name for name in functions if statement in needs[name]]
        users.sort(key=lambda name: len(needs[name]))
        users += [name for name in functions if whole and name not in users]
        name = ", ".join(sorted(excerpts.defined_by(statement))) or "the top level"
        for number, changed in _versions(statement) if users else ():
            if (text := ast.unparse(changed)) != texts[place]:
                change = _change(name, texts[place], text)
                file = "\n".join([*texts[:place], text, *texts[place + 1 :]])
                found.setdefault(change, Mutant(change, number, file, users))
    return list(found.values())


def _change(name: str, before: str, after: str) -> Change:
    old, new = ([line.strip() for line in text.split("\n")] for text in (before, after))
    at = next(at for at, line in enumerate(old) if line != new[at])
    repeats = old[:at].count(old[at])
    return Change(name, old[at] + f"  # repeat {repeats}" * bool(repeats), new[at])


def _versions(node: ast.AST) -> Iterator[tuple[int, Any]]:
    """Each copy of a node with one change in it or below it, and the line of that change."""
    if isinstance(node, _LEFT_ALONE):
        return
    yield from ((getattr(node, "lineno", 0), slip) for slip in _slips(node))
    if _number(node) is not None:  # -1 is one number
        return
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST) and field not in _NOT_CODE:
            yield from ((line, _with(node, **{field: new})) for line, new in _versions(value))
        elif isinstance(value, list) and field not in _NOT_CODE:
            for at, item in enumerate(value):
                for line, new in _versions(item) if isinstance(item, ast.AST) else ():
                    yield line, _with(node, **{field: _replaced(value, at, new)})


def _slips(node: ast.AST) -> Iterator[ast.AST]:
    if (number := _number(node)) is not None:
        yield from (ast.parse(repr(number + step), mode="eval").body for step in (1, -1))
        return
    match node:
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp():
            yield from (_with(node, op=other()) for other in _OPERATORS.get(type(node.op), []))
        case ast.Compare(ops=ops):
            for at, op in enumerate(ops):
                yield from (_with(node, ops=_replaced(ops, at, o())) for o in _OPERATORS[type(op)])
        case ast.UnaryOp(operand=bare) | ast.Attribute(bare, "T"):
            yield bare
        case ast.Call():
            yield from _call_slips(node)
        case ast.Subscript(slice=index):
            yield from (_with(node, slice=other) for other in _index_slips(index))


def _call_slips(call: ast.Call) -> Iterator[ast.AST]:
    match call.func:
        case ast.Attribute(attr=name) if name in _FUNCTIONS:
            yield _with(call, func=_with(call.func, attr=_FUNCTIONS[name]))
        case ast.Name(name) if name in ("min", "max", "any", "all"):
            yield _with(call, func=ast.Name(_FUNCTIONS[name]))
        case ast.Name(name) | ast.Attribute(attr=name) if name in _FORGOTTEN:
            yield from (first for first in call.args[:1] if not isinstance(first, ast.Starred))
        case ast.Name("range") if len(call.args) == 1 and not isinstance(call.args[0], ast.Starred):
            yield _with(call, args=[ast.Constant(1), *call.args])
    if len(others := [k for k in call.keywords if k.arg != "axis"]) < len(call.keywords):
        yield _with(call, keywords=others)


def _index_slips(index: ast.expr) -> Iterator[ast.expr]:
    match index:
        case ast.Name():
            yield ast.BinOp(index, ast.Sub(), ast.Constant(1))
        case ast.Slice():
            for end in ("lower", "upper"):
                if isinstance(bound := getattr(index, end), ast.Name):
                    yield from (_with(index, **{end: other}) for other in _index_slips(bound))
                    yield _with(index, **{end: None})
        case ast.Tuple(parts):
            yield _with(index, elts=parts[::-1])
            for at, part in enumerate(parts):
                yield from (_with(index, elts=_replaced(parts, at, o)) for o in _index_slips(part))


def _number(node: ast.AST) -> float | None:
    match node:
        case ast.Constant(int(value) | float(value)) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(ast.USub(), operand) if (size := _number(operand)) is not None:
            return -size
    return None


def _with(node: N, **fields: Any) -> N:
    changed = copy(node)
    vars(changed).update(fields)
    return changed


def _replaced(items: list[Any], at: int, new: Any) -> list[Any]:
    return [*items[:at], new, *items[at + 1 :]]
