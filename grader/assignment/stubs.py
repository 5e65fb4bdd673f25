"""The reference's functions and classes with their bodies taken out, for students to fill in."""

import ast
import builtins
import copy
import inspect
import textwrap
from collections.abc import Collection, Iterator
from typing import Any

from grader.assignment import excerpts
from grader.assignment.config import Config
from grader.languages.python import packages

_USUAL_IMPORTS = {
    "numpy": "import numpy as np",
    "pandas": "import pandas as pd",
    "torch": "import torch",
}
_Block = ast.FunctionDef | ast.ClassDef


def stub(body: list[ast.stmt], name: str, value: Any, config: Config) -> str:
    """With what its first lines name, such as a base class, and the exceptions that it raises."""
    if not any(
        isinstance(s, _Block) and s.name == name for s in body
    ):  # it is assigned or imported
        parameters = ", ".join(inspect.signature(value).parameters)
        body = ast.parse(f"def {name}({parameters}): pass").body
    errors = [
        s.name
        for s in excerpts.needed(body, [name])
        if isinstance(s, ast.ClassDef) and _derives(s, "Error", "Exception")
    ]
    kept = [s for s in body if _is_harmless(s, config.variables)]
    known = {*vars(builtins), *(name for s in kept for name in excerpts.defined_by(s))}
    shown = [_emptied(s, config.names, known) if isinstance(s, _Block) else s for s in kept]
    allowed = packages.importable(tuple(config.packages))
    head = [line for package, line in _USUAL_IMPORTS.items() if package in allowed]
    return "\n".join([*head, excerpts.text_of(excerpts.needed(shown, [name, *errors]))])


def _is_harmless(statement: ast.stmt, variables: list[str]) -> bool:
    """A definition, an import or a constant. Any other assignment may be an answer."""
    if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
        is_constant = not any(
            isinstance(n, ast.Name | ast.Lambda) for n in ast.walk(statement.value)
        )
        return is_constant and not excerpts.defined_by(statement) & {*variables}
    return isinstance(statement, _Block | ast.Import | ast.ImportFrom)


def _emptied(block: _Block, asked: list[str], known: Collection[str], depth: int = 1) -> _Block:
    empty, doc, indent = copy.copy(block), ast.get_docstring(block) or "", "    " * depth
    empty.body = []
    empty = copy.deepcopy(empty)
    text = textwrap.indent(doc, indent).lstrip() + f"\n{indent}" * ("\n" in doc)
    empty.body = [ast.Expr(ast.Constant(text))] * bool(doc)
    if isinstance(empty, ast.ClassDef):
        assert isinstance(block, ast.ClassDef)
        empty.body = [*empty.body, *_members(block, asked, known, depth)] or [ast.Pass()]
        return empty
    empty.body += ast.parse("raise NotImplementedError").body
    empty.args.defaults = [_default(value, known) for value in empty.args.defaults]
    empty.args.kw_defaults = [value and _default(value, known) for value in empty.args.kw_defaults]
    # Any other, such as a cache, is the reference's own business.
    empty.decorator_list = list(filter(_is_about_calling, empty.decorator_list))
    return empty


def _members(
    owner: ast.ClassDef, asked: list[str], known: Collection[str], depth: int
) -> Iterator[ast.stmt]:
    for member in owner.body:
        if isinstance(member, ast.FunctionDef):
            is_private = member.name.startswith("_") and not member.name.endswith("__")
            if not is_private or f"{owner.name}.{member.name}" in asked:
                yield _emptied(member, asked, known, depth + 1)
        elif isinstance(member, ast.AnnAssign):  # a field of a dataclass
            field = copy.copy(member)
            field.value = field.value and _default(field.value, known)
            yield field
        elif isinstance(member, ast.Assign) and _derives(owner, "Enum"):
            yield member


def _default(value: ast.expr, known: Collection[str]) -> ast.expr:
    """None, where it needs something that students do not get."""
    is_known = all(name in known for name in excerpts.used_by(ast.Expr(value)))
    return value if is_known else ast.Constant(None)


def _is_about_calling(decorator: ast.expr) -> bool:
    text = ast.unparse(decorator)
    return text in ("property", "staticmethod", "classmethod") or text.endswith(".setter")


def _derives(kind: ast.ClassDef, *endings: str) -> bool:
    return any(ast.unparse(base).endswith(endings) for base in kind.bases)
