"""What is asked for, as the reference declares it: parameters, docstrings, and empty versions."""

import ast
import copy
import inspect
import textwrap
from collections.abc import Iterator
from typing import Any

from grader.assignment import excerpts
from grader.assignment.config import Config
from grader.assignment.reference import STARTER, Reference
from grader.languages.known import LANGUAGES
from grader.languages.python import packages
from grader.languages.sources import Function
from grader.scripts.steps import Kind
from grader.text import CODE_ENCODING, decode

_USUAL_IMPORTS = {
    "numpy": "import numpy as np",
    "pandas": "import pandas as pd",
    "torch": "import torch",
}
_Block = ast.FunctionDef | ast.ClassDef


def declared(reference: Reference, config: Config, name: str, kind: Kind) -> Function:
    if kind is Kind.PROGRAM:
        doc = ast.get_docstring(reference.trees[name])
        stub = ast.unparse(ast.Module([ast.Expr(ast.Constant(f"{doc}\n"))], [])) if doc else ""
        return Function(name=name, parameters=[], kind=kind, stub=f"{stub}\n")
    if kind is Kind.VARIABLE:
        return Function(name=name, parameters=[], kind=kind, stub=f"{name} = ...")
    top, _, method = name.partition(".")
    value = getattr(reference.find(top), method) if method else reference.find(top)
    body = excerpts.without_annotations(
        copy.deepcopy(reference.trees[reference.home(top) or ""].body)
    )
    parameters = inspect.signature(value).parameters if kind is Kind.FUNCTION else {}
    return Function(
        name=name,
        parameters=list(parameters),
        kind=kind,
        doc=inspect.getdoc(value) or "",
        output_names=_output_names(body, name),
        stub=_stub(body, top, value, config),
        provided=_provided(reference, body, top) if config.question_of(name).provided else {},
        by_script=any(p.kind is p.KEYWORD_ONLY for p in parameters.values()),
    )


def _provided(reference: Reference, body: list[ast.stmt], name: str) -> dict[str, str]:
    """A version that the starter holds needs no file of its own."""
    starter = reference.folder / STARTER
    in_starter = any(
        name in excerpts.defined_by(statement)
        for path in starter.rglob("*.py")
        for statement in ast.parse(path.read_bytes()).body
    )
    files = {"python": "" if in_starter else excerpts.text_of(excerpts.needed(body, [name]))}
    for language in LANGUAGES.values():
        file = f"{name}{language.suffixes[0]}"
        if (path := reference.folder / "provided" / file).is_file():
            files[language.name] = decode(path.read_bytes(), CODE_ENCODING)
        elif any(starter.rglob(file)):
            files.setdefault(language.name, "")
    return files


def _output_names(body: list[ast.stmt], name: str) -> list[str]:
    """The variables that its last statement returns. Any other output has an empty name."""
    for statement in body:
        match statement:
            case ast.FunctionDef(found, _, [*_, ast.Return(value)]) if found == name and value:
                parts = value.elts if isinstance(value, ast.Tuple) else [value]
                names = [part.id if isinstance(part, ast.Name) else "" for part in parts]
                return [name * (names.count(name) == 1) for name in names]
    return []


def _stub(body: list[ast.stmt], name: str, value: Any, config: Config) -> str:
    """With what its first lines name, such as a base class, and the exceptions that it raises."""
    blocks = {s.name: s for s in body if isinstance(s, _Block)}
    if name not in blocks:  # it is made by an assignment, or imported
        parameters = ", ".join(inspect.signature(value).parameters)
        blocks[name] = ast.parse(f"def {name}({parameters}): pass").body[0]  # type: ignore[assignment]
        body = [blocks[name]]
    errors = [s.name for s in excerpts.needed(body, [name]) if _is_exception(s)]  # type: ignore[attr-defined]
    emptied = [_emptied(s, config.names) if isinstance(s, _Block) else s for s in body]
    shown = [s for s in emptied if not _is_computed(s)]
    allowed = packages.importable(tuple(config.packages))
    head = [line for name, line in _USUAL_IMPORTS.items() if name in allowed]
    return "\n".join([*head, excerpts.text_of(excerpts.needed(shown, [name, *errors]))])


def _emptied(block: _Block, asked: list[str], depth: int = 1) -> _Block:
    empty, doc = copy.copy(block), ast.get_docstring(block)
    indent, doc = "    " * depth, doc or ""
    text = textwrap.indent(doc, indent).lstrip() + f"\n{indent}" * ("\n" in doc)
    empty.body = [ast.Expr(ast.Constant(text))] * bool(doc)
    if isinstance(block, ast.ClassDef):
        empty.body += _members(block, asked, depth)
        empty.body = empty.body or [ast.Pass()]
    else:
        empty.body += ast.parse("raise NotImplementedError").body
        # Any other, such as a cache, is the reference's own business.
        empty.decorator_list = [d for d in block.decorator_list if _is_about_calling(d)]
    return empty


def _members(owner: ast.ClassDef, asked: list[str], depth: int) -> Iterator[ast.stmt]:
    for member in owner.body:
        if isinstance(member, ast.FunctionDef):
            is_private = member.name.startswith("_") and not member.name.endswith("__")
            if not is_private or f"{owner.name}.{member.name}" in asked:
                yield _emptied(member, asked, depth + 1)
        elif isinstance(member, ast.AnnAssign):  # a field of a dataclass
            yield member


def _is_about_calling(decorator: ast.expr) -> bool:
    text = ast.unparse(decorator)
    return text in ("property", "staticmethod", "classmethod") or text.endswith(".setter")


def _is_exception(statement: ast.stmt) -> bool:
    bases = statement.bases if isinstance(statement, ast.ClassDef) else []
    return any(ast.unparse(base).endswith(("Error", "Exception")) for base in bases)


def _is_computed(statement: ast.stmt) -> bool:
    """Whether it is more than a definition, an import or a constant, and so may tell the answer."""
    if isinstance(statement, _Block | ast.Import | ast.ImportFrom):
        return False
    is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
    return not is_assignment or any(isinstance(n, ast.Lambda) for n in ast.walk(statement))
