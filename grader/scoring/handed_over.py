"""Showing a function or an object that a check has handed to the student's code."""

import ast
import inspect
import linecache
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from grader.languages.python import syntax as python
from grader.text import shortened
from grader.values import classes, sharing, tensors, wire
from grader.values.size import is_small

_ITEMS = 150  # in one of the values that a function needs


class Written(NamedTuple):
    node: ast.Lambda | ast.FunctionDef
    needs: dict[str, Any]  # the values that it takes from round it


def written(value: Any, *, is_public: bool) -> Written | None:
    """A function of the check's, where that gives nothing away: the check is handed out, or it is
    a lambda that holds only numbers. Any other may hold labels, or be an answer."""
    if not (inspect.isfunction(value) and (node := _definition_of(value))) or value.__defaults__:
        return None
    closure = inspect.getclosurevars(value)
    taken = {**closure.nonlocals, **closure.globals}
    needs = {name: part for name, part in taken.items() if not isinstance(part, ModuleType)}
    if not all(is_small(part, _ITEMS) for part in needs.values()):
        return None
    holds_numbers = all(isinstance(part, int | float) for part in needs.values())
    is_harmless = is_public or (isinstance(node, ast.Lambda) and holds_numbers)
    return Written(node, wire.decode(wire.encode(needs))) if is_harmless else None


def _definition_of(function: Callable[..., Any]) -> ast.Lambda | ast.FunctionDef | None:
    code = function.__code__
    is_in_a_check = Path(code.co_filename).name.startswith("test_")
    if not (lines := linecache.getlines(code.co_filename) if is_in_a_check else []):
        return None
    parameters = list(code.co_varnames[: code.co_argcount])
    found = [
        node
        for node in ast.walk(ast.parse("".join(lines)))
        if isinstance(node, ast.Lambda | ast.FunctionDef)
        and node.lineno == code.co_firstlineno
        and getattr(node, "name", "<lambda>") == code.co_name
        and [argument.arg for argument in node.args.args] == parameters
    ]
    if found[1:]:  # several lambdas on one line
        starts = {(line, column) for line, _, column, _ in code.co_positions()}
        found = [n for n in found if starts & {_start(part) for part in ast.walk(n)} - {_start(n)}]
    return found[0] if len(found) == 1 else None


def _start(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", -1), getattr(node, "col_offset", -1)


def making(name: str, value: Any) -> list[str]:
    """Lines that make a library's object or, where no short ones would, that describe it."""
    if type(value) is np.random.Generator:
        return _generator(name, value)
    text = shortened(re.sub(r" at 0x\w+", "", " ".join(repr(value).split())), 200)
    parts = (part for _, part in sharing.parts(getattr(value, "__dict__", None)))
    if not any(isinstance(part, np.ndarray) or tensors.is_tensor(part) for part in parts):
        with suppress(SyntaxError):
            return [f"{name} = {ast.unparse(ast.parse(text))}"]
    return [f"# {name} is {text}"]


def _generator(name: str, rng: np.random.Generator) -> list[str]:
    """One that draws the same numbers. Its seed alone may do."""
    bits = rng.bit_generator
    seed = getattr(bits.seed_seq, "entropy", None)
    if isinstance(seed, int) and np.random.PCG64(seed).state == bits.state:
        return [f"{name} = np.random.default_rng({seed})"]
    made = f"{name} = np.random.default_rng(np.random.{type(bits).__name__}())"
    return [made, f"{name}.bit_generator.state = {python.show(bits.state)}"]


def described(value: Any) -> str:
    if issubclass(type(value), wire.Proxy):
        return "<a right one, from the check>"
    module, name = (
        getattr(value, "__module__", None),
        getattr(value, "__qualname__", None) or getattr(value, "__name__", None),
    )
    if classes.is_library(module) and isinstance(name, str):
        return f"{module}.{name}".removeprefix("builtins.").replace("numpy.", "np.", 1)
    return f"<a {'function' if inspect.isroutine(value) else type(value).__name__} from the check>"
