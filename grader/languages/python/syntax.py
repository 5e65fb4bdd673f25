"""Values, calls and the file that students start from, written in Python."""

import ast
import re
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.languages.sources import Function


def show(value: Any, digits: int | None = None) -> str:
    if isinstance(value, np.ndarray):
        items = show(value.tolist(), digits)
        if not value.size:  # its items would tell neither its shape nor its type
            return items if digits else f"np.zeros({value.shape}, {value.dtype.name!r})"
        return items if digits else f"np.array({items})"
    if isinstance(value, list):
        return f"[{', '.join(show(item, digits) for item in value)}]"
    if isinstance(value, tuple):
        return show_outputs([show(item, digits) for item in value])
    if isinstance(value, dict):
        items = ", ".join(f"{key!r}: {show(item, digits)}" for key, item in value.items())
        return f"{{{items}}}"
    if isinstance(value, complex):
        return f"complex({show(value.real, digits)}, {show(value.imag, digits)})"
    if isinstance(value, float) and not digits:
        return re.sub("inf|nan", r"np.\g<0>", re.sub(r"\.0$", ".", repr(value)))
    return f"{value:.{digits}g}" if isinstance(value, float) else repr(value)


def show_call(name: str, arguments: Sequence[str], outputs: int) -> str:
    return f"{name}({', '.join(arguments)})"


def show_outputs(outputs: Sequence[str | None]) -> str:
    return f"({', '.join(output or '...' for output in outputs)}{',' * (len(outputs) == 1)})"


def stubs(assignment: str, functions: Sequence[Function]) -> dict[str, str]:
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
    return {f"{assignment}.py": "\n\n\n".join([head, *dict.fromkeys(definitions)]) + "\n"}


def _stub(function: Function) -> str:
    doc = textwrap.indent(function.doc, "    ").lstrip() + "\n    " * ("\n" in function.doc)
    body = [repr(doc)] if doc else []
    head = f"def {function.name}({', '.join(function.parameters)}):"
    return "\n    ".join([head, *body, "raise NotImplementedError"])
