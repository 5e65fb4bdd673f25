"""Values, calls and the file that students start from, written in Python."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.languages.sources import Function, Verbatim
from grader.scripts.steps import Kind
from grader.values import sparse, tables, tensors

_USUAL_TENSORS = ("torch.float32", "torch.int64", "torch.bool")
_USUAL_COLUMNS = ("float64", "int64", "bool", "str", "object")


def show(value: Any, digits: int | None = None) -> str:
    if isinstance(value, Verbatim):
        return value
    if tensors.is_tensor(value):
        return _tensor(value, digits)
    if tables.is_table(value):
        return _table(value, digits)
    if sparse.is_sparse(value):
        return f"scipy.sparse.{type(value).__name__}({show(value.toarray())})"
    if type(value).__name__ in ("Timestamp", "Timedelta"):
        return f"pd.{value!r}"
    if isinstance(value, set | frozenset):
        items = ", ".join(sorted(show(item, digits) for item in value))
        text = f"{{{items}}}" if value else "set()"
        return text if isinstance(value, set) or digits else f"frozenset({text})"
    if isinstance(value, np.ndarray):
        items = show(value.tolist(), digits)
        if not value.size:  # its items would tell neither its shape nor its type
            return items if digits else f"np.zeros({value.shape}, {value.dtype.name!r})"
        is_usual = value.dtype.kind == "U" or value.dtype in (float, int, bool, complex)
        dtype = "" if is_usual else f", {value.dtype.name!r}"
        return items if digits else f"np.array({items}{dtype})"
    if isinstance(value, list):
        return f"[{', '.join(show(item, digits) for item in value)}]"
    if isinstance(value, tuple):
        return show_outputs([show(item, digits) for item in value])
    if isinstance(value, dict):
        items = ", ".join(f"{show(key)}: {show(item, digits)}" for key, item in value.items())
        return f"Counter({{{items}}})" if type(value) is Counter and not digits else f"{{{items}}}"
    if isinstance(value, complex):
        return f"complex({show(value.real, digits)}, {show(value.imag, digits)})"
    if isinstance(value, float) and not digits:
        return re.sub("inf|nan", r"np.\g<0>", re.sub(r"\.0$", ".", repr(value)))
    return f"{value:.{digits}g}" if isinstance(value, float) else repr(value)


def _tensor(value: Any, digits: int | None) -> str:
    numbers = tensors.numbers(value)
    if numbers.dtype == np.float32:  # as few digits as give the same float32
        numbers = numbers.astype(str).astype(float)
    options = [f"dtype={value.dtype}"] * (
        str(value.dtype) not in _USUAL_TENSORS or not numbers.size
    )
    options += ["requires_grad=True"] * (value.requires_grad and not digits)
    text = f"tensor({', '.join([show(numbers.tolist(), digits), *options])})"
    if digits:
        return text
    return (
        f"torch.nn.Parameter(torch.{text})"
        if type(value).__name__ == "Parameter"
        else f"torch.{text}"
    )


def _table(value: Any, digits: int | None) -> str:
    def column(items: Any) -> str:
        listed = show(tables.items(items), digits)
        is_usual = digits or (items.dtype.name in _USUAL_COLUMNS and items.notna().any())
        return listed if is_usual else f"pd.array({listed}, {items.dtype.name!r})"

    rows = tables.items(value.index.to_flat_index().to_series())
    options = [f"index={show(rows)}"] * tables.has_labels(value)
    if tables.is_frame(value):
        columns = ", ".join(f"{show(label)}: {column(items)}" for label, items in value.items())
        return f"pd.DataFrame({', '.join([f'{{{columns}}}', *options])})"
    options += [f"name={show(value.name)}"] * (value.name is not None and not digits)
    return f"pd.Series({', '.join([column(value), *options])})"


def show_call(name: str, arguments: Sequence[str], outputs: int) -> str:
    return f"{name}({', '.join(arguments)})"


def show_kept(name: str, code: str, outputs: int) -> str:
    return f"{name} = {code}"


def show_part(name: str, path: Sequence[Any], outputs: int) -> str:
    return name + "".join(f"[{show(key)}]" for key in path)


def show_outputs(outputs: Sequence[str | None]) -> str:
    return f"({', '.join(output or '...' for output in outputs)}{',' * (len(outputs) == 1)})"


def stubs(assignment: str, functions: Sequence[Function]) -> dict[str, str]:
    """An empty version of each thing that is asked for, and the whole of each provided one."""
    programs = {f.name: f.stub for f in functions if f.kind is Kind.PROGRAM}
    imports, definitions = [], []
    for function in (f for f in functions if f.name not in programs):
        for statement in ast.parse(function.provided.get("python") or function.stub).body:
            text = ast.unparse(statement)
            if isinstance(statement, ast.Import | ast.ImportFrom):
                imports.append(text)
            elif function.provided and getattr(statement, "name", "") == function.top:
                definitions.append(f"# Provided: call it, or write your own.\n{text}")
            else:
                definitions.append(text)
    title = f'"""Your answers to {assignment}. Keep each name, and the order of the arguments."""'
    head = "\n".join([title, "", *dict.fromkeys(imports)]).rstrip()
    text = "\n\n\n".join([head, *dict.fromkeys(definitions)]) + "\n"
    return {f"{assignment}.py": text} | programs if definitions else programs
