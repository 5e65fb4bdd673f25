"""Cutting functions out of a Python file, with all that they need and nothing else."""

import ast
from collections.abc import Collection, Iterable

Statements = list[ast.stmt]


def needed(statements: Statements, names: Iterable[str]) -> Statements:
    """The top-level statements that define `names`, and those that these use, in their order."""
    wanted, chosen = set(names), set[int]()
    while fresh := [
        index
        for index, statement in enumerate(statements)
        if index not in chosen and defined_by(statement) & wanted
    ]:
        chosen.update(fresh)
        wanted.update(name for index in fresh for name in used_by(statements[index]))
    return [_trimmed(statements[index], wanted) for index in sorted(chosen)]


def defined_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {_bound(alias) for alias in statement.names}
    return {
        node.id
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }


def used_by(statement: ast.stmt) -> set[str]:
    """The names that it takes from its module."""
    nodes = list(ast.walk(statement))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    local = {node.arg for node in nodes if isinstance(node, ast.arg)}
    if isinstance(statement, ast.FunctionDef):
        local |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return {node.id for node in names if isinstance(node.ctx, ast.Load)} - local


def imported(statements: Statements) -> set[str]:
    """The top-level modules that they import, anywhere inside them."""
    names: list[str] = []
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.append(node.module)
    return {name.partition(".")[0] for name in names}


def without_annotations(statements: Statements) -> Statements:
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
    return statements


def text_of(statements: Statements) -> str:
    return "\n\n\n".join(ast.unparse(statement) for statement in statements) + "\n"


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _trimmed(statement: ast.stmt, wanted: Collection[str]) -> ast.stmt:
    if isinstance(statement, ast.ImportFrom):
        names = [alias for alias in statement.names if _bound(alias) in wanted]
        return ast.ImportFrom(statement.module, names, statement.level)
    return statement
