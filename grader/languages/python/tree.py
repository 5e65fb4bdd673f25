"""A student's Python as blocks and trees, for editing."""

import ast
import re
from functools import lru_cache
from itertools import accumulate

from grader.edits.tree import TIGHTEST, Block, Is, Node
from grader.languages.python.definitions import parse_quietly

# From the loosest to the tightest.
_LEVELS: list[dict[type, str]] = [
    {ast.Lambda: "lambda", ast.IfExp: "if", ast.NamedExpr: ":=", ast.Tuple: ","},
    {ast.Or: "or"},
    {ast.And: "and"},
    {ast.Not: "not"},
    {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
    | {ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"},
    {ast.BitOr: "|"},
    {ast.BitXor: "^"},
    {ast.BitAnd: "&"},
    {ast.LShift: "<<", ast.RShift: ">>"},
    {ast.Add: "+", ast.Sub: "-"},
    {ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.MatMult: "@"},
    {ast.USub: "-", ast.UAdd: "+", ast.Invert: "~"},
    {ast.Pow: "**"},
]
_OPERATORS: dict[type, tuple[str, int]] = {
    kind: (sign, binds) for binds, level in enumerate(_LEVELS) for kind, sign in level.items()
}
_COMPOUND: dict[type, Is] = {
    **dict.fromkeys([ast.For, ast.While], Is.LOOP),
    **dict.fromkeys([ast.If, ast.With, ast.Try, ast.ExceptHandler], Is.BRANCH),
    **dict.fromkeys([ast.FunctionDef, ast.ClassDef], Is.DEFINITION),
}
_NOT_CODE = {"annotation", "returns", "decorator_list", "type"}
_BRACKETED = re.compile(r"\s*\)")
_module = lru_cache(maxsize=16)(parse_quietly)


def block(path: str, code: str, name: str, line: int) -> Block | None:
    """The statement at the top level that defines it, without any decorator."""
    kinds = ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign
    for node in _module(code).body:
        if node.lineno == line and isinstance(node, kinds):
            lines = code.split("\n")[line - 1 : node.end_lineno]
            return Block(path, line, "\n".join([*lines, ""]))
    return None


def library(code: str) -> str:
    """How an edit can reach NumPy in this file."""
    for node in _module(code).body:
        for alias in node.names if isinstance(node, ast.Import) else ():
            if alias.name == "numpy":
                return f"{alias.asname or alias.name}."
    return '__import__("numpy").'


def parse(text: str) -> Node:
    module = _module(text)
    return _Reader(text, module).body(module.body)


class _Reader:
    def __init__(self, text: str, module: ast.Module) -> None:
        self._text, self._lines = text, text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._variables = {n.arg for n in ast.walk(module) if isinstance(n, ast.arg)} | {
            n.id for n in ast.walk(module) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store
        }

    def body(self, statements: list[ast.stmt]) -> Node:
        parts = [self._node(s) for s in statements if not _is_docstring(s)]
        start, end = (parts[0].start, parts[-1].end) if parts else self._span(statements[0])
        return Node(Is.BODY, "", start, end, parts)

    def _node(self, node: ast.AST, needs: int = 0) -> Node:
        kind, label, parts, binds = self._described(node)
        start, end = (
            self._span(node) if hasattr(node, "lineno") else (parts[0].start, parts[-1].end)
        )
        is_set = isinstance(getattr(node, "ctx", None), ast.Store) or kind is Is.TARGET
        return Node(kind, label, start, end, parts, binds, needs, is_set)

    def _operand(self, node: ast.expr, needs: int, outer: ast.AST) -> Node:
        """With its brackets, of which Python's own tree keeps no trace."""
        made, (first, last) = self._node(node), self._span(outer)
        while (before := self._text[first : made.start].rstrip()).endswith("(") and (
            closing := _BRACKETED.match(self._text, made.end, last)
        ):
            made = Node(Is.BRACKETS, "", first + len(before) - 1, closing.end(), [made])
        made.needs = needs
        return made

    def _described(self, node: ast.AST) -> tuple[Is, str, list[Node], int]:
        match node:
            case ast.BinOp(left, op, right) | ast.BoolOp(op, [left, right]):
                return self._binary(node, left, op, right)
            case ast.Compare(left, [comparison], [right]):
                return self._binary(node, left, comparison, right)
            case ast.BoolOp(op, values):
                sign, binds = _OPERATORS[type(op)]
                return Is.BINARY, sign, [self._operand(v, binds + 1, node) for v in values], binds
            case ast.Compare(left, [comparison, *_], others):
                binds = _OPERATORS[type(comparison)][1]
                parts = [self._operand(v, binds + 1, node) for v in [left, *others]]
                return Is.VALUE, "<", parts, binds
            case ast.UnaryOp(unary, operand):
                sign, binds = _OPERATORS[type(unary)]
                return Is.UNARY, sign, [self._operand(operand, binds, node)], binds
            case ast.Lambda() | ast.IfExp() | ast.NamedExpr():
                return Is.VALUE, _OPERATORS[type(node)][0], self._parts(node), 0
        return *self._primary(node), TIGHTEST

    def _binary(
        self, node: ast.AST, left: ast.expr, op: ast.AST, right: ast.expr
    ) -> tuple[Is, str, list[Node], int]:
        sign, binds = _OPERATORS[type(op)]
        first = binds + isinstance(op, ast.Pow | ast.cmpop)
        second = binds - 1 if isinstance(op, ast.Pow) else binds + 1
        parts = [self._operand(left, first, node), self._operand(right, second, node)]
        return Is.BINARY, sign, parts, binds

    def _primary(self, node: ast.AST) -> tuple[Is, str, list[Node]]:
        match node:
            case ast.Name(_, context) | ast.Attribute(ast.Name("self"), _, context):
                return Is.TARGET if type(context) is ast.Store else Is.NAME, ast.unparse(node), []
            case ast.arg(name):
                return Is.TARGET, name, []
            case ast.Constant(int(number) | float(number)) if not isinstance(number, bool):
                return Is.NUMBER, f"{number:.12g}", []
            case ast.Constant(str()) | ast.JoinedStr():
                return Is.STRING, ast.unparse(node), []
            case ast.Constant(value):
                return Is.VALUE, repr(value), []
            case ast.Attribute(owner, name):
                parts = [] if self._is_module(owner) else [self._operand(owner, TIGHTEST, node)]
                return Is.VALUE, f".{name}", parts
            case ast.Call():
                arguments = map(self._node, node.args + node.keywords)
                return Is.CALL, "", [*self._called(node), *arguments]
            case ast.keyword(name, value):
                return Is.OPTION, f"{name}=", [self._node(value)]
            case ast.Subscript(owner, index):
                indices = index.elts if isinstance(index, ast.Tuple) else [index]
                indexed = self._operand(owner, TIGHTEST, node)
                return Is.INDEX, "", [indexed, *map(self._node, indices)]
            case ast.Slice(lower, upper, step):
                ends = ("x" * bool(end) for end in (lower, upper, step))
                return Is.SLICE, ":".join(ends), self._parts(node)
            case ast.Tuple() | ast.List():
                return Is.LIST, "", self._parts(node)
            case ast.Assign():
                return Is.ASSIGNMENT, "=", self._parts(node)
            case ast.AugAssign(_, op):
                return Is.ASSIGNMENT, f"{_OPERATORS[type(op)][0]}=", self._parts(node)
            case ast.stmt() | ast.ExceptHandler():
                label = "" if isinstance(node, ast.Expr) else type(node).__name__
                return _COMPOUND.get(type(node), Is.STATEMENT), label, self._parts(node)
        is_value = isinstance(node, ast.expr) and not isinstance(node, ast.Starred)
        return Is.VALUE if is_value else Is.OTHER, type(node).__name__, self._parts(node)

    def _called(self, call: ast.Call) -> list[Node]:
        start, end = self._span(call.func)
        match call.func:
            case ast.Name(name) if self._is_module(call.func):
                return [Node(Is.WORD, name, start, end)]
            case ast.Attribute(owner, name) if self._is_module(owner):
                return [Node(Is.WORD, name, start, end)]
            case ast.Attribute(owner, name):
                word = Node(Is.WORD, name, end - len(name), end)
                return [word, self._operand(owner, TIGHTEST, call.func)]
        return [self._operand(call.func, TIGHTEST, call)]

    def _is_module(self, node: ast.expr) -> bool:
        """Or a function. A name in capitals is a constant, or stands for something in a rule."""
        if isinstance(node, ast.Attribute):
            return self._is_module(node.value)
        is_name = isinstance(node, ast.Name) and node.id not in self._variables
        return is_name and not (isinstance(node, ast.Name) and node.id.isupper() and node.id != "F")

    def _parts(self, node: ast.AST) -> list[Node]:
        parts = []
        for name, value in ast.iter_fields(node):
            items = [] if name in _NOT_CODE else value if isinstance(value, list) else [value]
            if items and isinstance(items[0], ast.stmt):
                parts.append(self.body(items))
                continue
            for item in items:
                if isinstance(item, ast.arguments | ast.withitem):
                    parts += self._parts(item)
                elif isinstance(item, ast.expr | ast.arg | ast.comprehension | ast.ExceptHandler):
                    parts.append(self._node(item))
        return parts

    def _span(self, node: ast.AST) -> tuple[int, int]:
        place = vars(node)
        start = self._offset(place["lineno"], place["col_offset"])
        return start, self._offset(place["end_lineno"], place["end_col_offset"])

    def _offset(self, line: int, column: int) -> int:
        """Python counts columns in bytes."""
        return self._starts[line - 1] + len(self._lines[line - 1].encode()[:column].decode())


def _is_docstring(node: ast.stmt) -> bool:
    return (
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Constant)
        and isinstance(node.value.value, str)
    )
