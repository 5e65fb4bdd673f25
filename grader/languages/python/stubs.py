"""The Python file that students start from."""

import ast
import textwrap
from collections.abc import Sequence

from grader.languages.sources import Function


def module(assignment: str, functions: Sequence[Function]) -> str:
    """An empty version of each function, and the whole of each provided one."""
    imports, definitions = ["import numpy as np"], []
    for function in functions:
        for statement in ast.parse(function.provided.get("python") or _stub(function)).body:
            text = ast.unparse(statement)
            if isinstance(statement, ast.Import | ast.ImportFrom):
                imports.append(text)
            elif function.provided and getattr(statement, "name", "") == function.name:
                definitions.append(f"# Provided: call it, or write your own.\n{text}")
            else:
                definitions.append(text)
    title = f'"""Your answers to {assignment}. Keep each name, and the order of the arguments."""'
    head = "\n".join([title, "", *dict.fromkeys(imports)])
    return "\n\n\n".join([head, *dict.fromkeys(definitions)]) + "\n"


def _stub(function: Function) -> str:
    doc = textwrap.indent(function.doc, "    ").lstrip() + "\n    " * ("\n" in function.doc)
    body = [repr(doc)] if doc else []
    head = f"def {function.name}({', '.join(function.parameters)}):"
    return "\n    ".join([head, *body, "raise NotImplementedError"])
