"""Values, and the files that a student starts from, written in Octave."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from keyword import iskeyword
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.languages.octave.tokens import KEYWORDS
from grader.languages.sources import Function, Verbatim
from grader.values import sparse

Array = NDArray[Any]


def expression(value: Any, numbers: Callable[[Array], str]) -> str:
    """Code that gives `value`. `numbers` writes each array, which has two dimensions or more."""
    if isinstance(value, str):
        return value if isinstance(value, Verbatim) else _string(value)
    if isinstance(value, np.ndarray) and value.dtype.kind == "U":
        value = value.tolist()
    if isinstance(value, set | frozenset):  # only ever shown, as an answer that was expected
        value = sorted(value, key=repr)
    if isinstance(value, dict):
        fields = (f"{_string(key)}, {{{expression(item, numbers)}}}" for key, item in value.items())
        return f"struct({', '.join(fields)})"
    if isinstance(value, tuple):
        return f"{{{', '.join(expression(item, numbers) for item in value)}}}"
    if isinstance(value, list) and not _is_numeric(value):
        return f"{{{'; '.join(expression(item, numbers) for item in value)}}}"
    if value is None:
        return "[]"
    array = value.toarray() if sparse.is_sparse(value) else np.asarray(value)
    return numbers(array.reshape(-1, 1) if array.ndim < 2 else array)


def show(value: Any, digits: int | None = None) -> str:
    def number(item: complex) -> str:
        if isinstance(item, bool):
            return str(item).lower()
        if isinstance(item, complex):
            return f"complex({number(item.real)}, {number(item.imag)})"
        text = f"{item:.{digits}g}" if digits else repr(item).removesuffix(".0")
        return text.replace("inf", "Inf").replace("nan", "NaN")

    def numbers(array: Array) -> str:
        if array.size == 0:
            return f"zeros({', '.join(map(str, array.shape))})"
        if array.ndim > 2:
            return f"cat({array.ndim}, {', '.join(map(numbers, np.moveaxis(array, -1, 0)))})"
        rows = "; ".join(", ".join(map(number, row)) for row in array.tolist())
        return rows if array.size == 1 else f"[{rows}]"

    return "nothing" if value is None and digits else expression(value, numbers)


def show_call(name: str, arguments: Sequence[str], outputs: int) -> str:
    names = ", ".join(f"out{number + 1}" for number in range(outputs))
    return f"[{names}] = " * (outputs > 1) + f"{name}({', '.join(arguments)})"


def show_kept(name: str, code: str, outputs: int) -> str:
    names = ", ".join(show_part(name, [number], outputs) for number in range(outputs))
    return f"[{names}] = {code};" if outputs > 1 else f"{name} = {code};"


def show_part(name: str, path: Sequence[Any], outputs: int) -> str:
    if outputs > 1 and path:
        name, path = f"{name}_{path[0] + 1}", path[1:]
    return name + "".join(f".{key}" if isinstance(key, str) else f"{{{key + 1}}}" for key in path)


def show_outputs(outputs: Sequence[str | None]) -> str:
    return ", ".join(f"out{n} = {output}" for n, output in enumerate(outputs, 1) if output)


def stubs(assignment: str, functions: Sequence[Function]) -> dict[str, str]:
    return {f"{f.name}.m": f.provided.get("octave") or _stub(f) for f in functions}


def _stub(function: Function) -> str:
    def allowed(names: list[str]) -> str:
        names = [name[:-1] if iskeyword(name[:-1]) and name[-1] == "_" else name for name in names]
        return ", ".join(name + "_" * (name in KEYWORDS) for name in names)

    numbered = [f"result{number + 1}" for number in range(function.outputs)]
    pairs = zip_longest(function.output_names, numbered if numbered[1:] else ["result"])
    outputs = allowed([own or otherwise for own, otherwise in pairs])
    outputs, inputs = f"[{outputs}]" if numbered[1:] else outputs, allowed(function.parameters)
    lines = [
        f"function {outputs} = {function.name}({inputs})",
        *(f"  % {line}".rstrip() for line in function.doc.splitlines()),
        "",
        f"  error('{function.name} is not implemented yet');",
        "end\n",
    ]
    return "\n".join(lines)


def _string(text: str) -> str:
    if text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    return '"' + "".join(f"\\{byte:03o}" for byte in text.encode()) + '"'


def _is_numeric(items: list[Any]) -> bool:
    """Whether a list is a vector, or the rows of a matrix."""
    rows = items if all(isinstance(item, list) for item in items) else [items]
    return len(set(map(len, rows))) <= 1 and all(
        isinstance(item, int | float) for row in rows for item in row
    )
