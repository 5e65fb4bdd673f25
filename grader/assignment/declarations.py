"""What is asked for, as the reference declares it: parameters, docstrings and outputs."""

import ast
import inspect
from functools import cache
from pathlib import Path

from grader.assignment import excerpts
from grader.assignment.config import Config
from grader.assignment.reference import STARTER, Reference
from grader.assignment.stubs import stub
from grader.languages.known import LANGUAGES
from grader.languages.sources import Function
from grader.scripts.steps import Kind
from grader.text import CODE_ENCODING, decode


def declared(reference: Reference, config: Config, name: str, kind: Kind) -> Function:
    if kind is Kind.PROGRAM:
        doc = ast.get_docstring(reference.trees[name])
        text = ast.unparse(ast.Module([ast.Expr(ast.Constant(f"{doc}\n"))], [])) if doc else ""
        return Function(name=name, parameters=[], kind=kind, stub=f"{text}\n")
    if kind is Kind.VARIABLE:
        return Function(name=name, parameters=[], kind=kind, stub=f"{name} = ...")
    top, _, method = name.partition(".")
    value = getattr(reference.find(top), method) if method else reference.find(top)
    body = _statements(reference.files[reference.home(top) or ""])
    parameters = inspect.signature(value).parameters if kind is Kind.FUNCTION else {}
    return Function(
        name=name,
        parameters=list(parameters),
        kind=kind,
        doc=inspect.getdoc(value) or "",
        output_names=_output_names(body, name),
        stub=stub(body, top, value, config),
        provided=_provided(reference, body, top) if config.question_of(name).provided else {},
        by_script=any(p.kind is p.KEYWORD_ONLY for p in parameters.values()),
    )


@cache
def _statements(path: Path) -> list[ast.stmt]:
    return excerpts.without_annotations(ast.parse(path.read_bytes()).body)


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
