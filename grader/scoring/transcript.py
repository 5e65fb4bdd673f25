"""The steps of a case, written out as lines that a student can paste."""

import ast
import inspect
import linecache
import math
import re
import shlex
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from grader.languages.adapter import Syntax
from grader.languages.python import syntax as python
from grader.languages.sources import Code, Function
from grader.scripts.script import result_of
from grader.scripts.steps import BUILT_IN, COMPARISONS, SYMBOLS, Call, Reply
from grader.text import shortened
from grader.values import classes, sharing, sparse, tables, tensors, wire
from grader.values.mismatch import describe
from grader.values.wire import Link, Opaque

ARGUMENT_ITEMS = 150  # above this, an argument is described and not spelt out
_FORMS = {
    **{name: f"{{0}} {symbol} {{1}}" for name, symbol in (SYMBOLS | COMPARISONS).items()},
    **{name: f"{name}({{0}})" for name in BUILT_IN},
    "neg": "-{0}",
    "contains": "{1} in {0}",
    "getitem": "{0}[{1}]",
    "setitem": "{0}[{1}] = {2}",
    "delitem": "del {0}[{1}]",
    "getattr": "{0}.{attribute}",
    "setattr": "{0}.{attribute} = {2}",
    "isinstance": "isinstance({0}, {1})",
    "array": "np.asarray({0})",
    "copy": "copy.copy({0})",
    "deepcopy": "copy.deepcopy({0})",
    "assign": "{0}[:] = {1}",
    "backward": "{0}.backward({1})",
}


class Transcript:
    """`lines` has the code of each step, and is empty for one that a later line takes in."""

    def __init__(
        self,
        steps: list[tuple[Call, Reply]],
        given: list[Any],
        functions: Mapping[str, Function],
        syntax: Syntax,
        is_public: bool = False,
    ) -> None:
        self._is_public, self._replies = is_public, dict(steps)
        self._steps, self._given, self._functions, self._syntax = steps, given, functions, syntax
        self._names: dict[tuple[Any, ...], str] = {}  # by a link's kind and key, or by all of it
        self._taken = {name.partition(".")[0] for name in functions}
        self._uses: Counter[str] = Counter()
        self._before: list[str] = []  # lines that the present step needs
        self.is_whole = True  # no value was too large to spell out
        links: list[Link] = []
        for call, _ in steps:
            wire.decode(call.arguments, links.append)
        self._wanted = {link.key for link in links if link.kind == "result"}
        self.lines = [self._line(number) for number in range(len(steps))]

    def changed(self) -> dict[str, Any]:
        """What the steps have left in each argument that is shared with the check, by its name."""
        left: dict[str, Any] = {}
        for call, reply in self._steps:
            for (kind, key, *path), encoded in (
                reply.value[1].items() if call.in_place and reply.value else ()
            ):
                with suppress(LookupError):
                    left[self.name_of(Link(kind, key, tuple(path)))] = wire.decode(
                        encoded, self.name_of
                    )
        return left

    def _line(self, number: int) -> str:
        (call, reply), self._before = self._steps[number], []
        code, is_last = self._code(call), number == len(self._steps) - 1
        if call.key and call.operation == "getattr" and not is_last:
            self._names["result", number] = code
            return ""
        if call.key and reply.failure and not is_last:  # the check went on, and a paste would not
            return ""
        if call.key and number in self._wanted:
            value = result_of(call, reply.value)
            is_object = isinstance(value, Opaque) and value.type_name in self._taken
            name = self._new_name(_snake_case(value.type_name) if is_object else "result")
            self._names["result", number] = name
            code = self._syntax.show_kept(name, code, self._outputs(call))
        return "\n".join([*self._before, code])

    def _code(self, call: Call) -> str:
        values = wire.decode(call.arguments, self.name_of)
        if call.operation == "read":
            return call.function
        if call.operation == "run":
            return _command(*values)
        if call.in_place and call.operation in ("call", "apply"):
            values = [self._named(call, position, value) for position, value in enumerate(values)]
        texts = [self._text(value) for value in values]
        if call.operation == "assign" and tensors.is_tensor(values[1]):
            gradient = f"; {texts[0]}.grad = {self._text(values[1].grad)}"
            return f"{texts[0]}.data = {self._text(values[1].detach())}{gradient}"
        if call.operation in _FORMS:
            return _FORMS[call.operation].format(*texts, attribute=call.attribute)
        by_position, by_name = call.split(texts)
        if self._syntax is python:
            by_position += [f"{name}={text}" for name, text in by_name.items()]
        else:
            by_position += [by_name[n] for n in self._parameters(call) if n in by_name]
        if call.operation == "apply":
            return self._syntax.show_call(by_position[0], by_position[1:], 1)
        is_shown = not call.key or call.number not in self._wanted
        return self._syntax.show_call(
            call.function, by_position, self._outputs(call) if is_shown else 1
        )

    def _text(self, value: Any) -> str:
        if is_small(value, ARGUMENT_ITEMS):
            return self._syntax.show(value)
        self.is_whole = False
        return f"<{describe(value)}>"

    def _named(self, call: Call, position: int, value: Any) -> Any:
        """An argument that can change gets a name, so that it can be looked at afterwards."""
        if not any(sharing.parts(value)):
            return value
        parameters = self._parameters(call)[position:] if call.is_by_name else []
        name = self._new_name([*parameters, "value"][0])
        self._names["argument", call.number, position] = name
        self._before.append(self._syntax.show_kept(name, self._text(value), 1))
        return Code(name)

    def name_of(self, link: Link) -> Code:
        if link.kind == "name":
            return Code(link.key if self._syntax is python else f"@{link.key}")
        if link.kind in ("callback", "object"):
            return Code(self._handed_over(link))
        if link.kind in ("returned", "inside"):
            return Code("<a part of an object that was handed over>")
        if link.kind == "argument":
            name = self._names.get(("argument", link.key, link.path[0]), "...")
            return Code(self._syntax.show_part(name, link.path[1:], 1))
        outputs = self._outputs(self._steps[int(link.key)][0])
        return Code(self._syntax.show_part(self._names["result", link.key], link.path, outputs))

    def _handed_over(self, link: Link) -> str:
        if (key := (link.kind, link.key)) not in self._names:
            value = self._given[int(link.key)]
            self._names[key] = (self._syntax is python and self._source_of(value)) or _described(
                value
            )
        return self._names[key]

    def _source_of(self, value: Any) -> str:
        """A function of the check's, where that gives nothing away: the check is handed out, or
        it is a lambda that holds only numbers. Any other may hold labels, or be an answer."""
        if not (inspect.isfunction(value) and (node := _definition_of(value))):
            return ""
        closure = inspect.getclosurevars(value)
        needed = {
            n: v
            for n, v in {**closure.nonlocals, **closure.globals}.items()
            if not isinstance(v, ModuleType)
        }
        if value.__defaults__ or not all(is_small(v, ARGUMENT_ITEMS) for v in needed.values()):
            return ""
        holds_numbers = all(isinstance(v, int | float) for v in needed.values())
        if not (self._is_public or (isinstance(node, ast.Lambda) and holds_numbers)):
            return ""
        self._before += [
            f"{name} = {self._text(wire.decode(wire.encode(v)))}" for name, v in needed.items()
        ]
        self._taken |= needed.keys()
        if isinstance(node, ast.Lambda):
            return ast.unparse(node)
        self._before.append(ast.unparse(node))
        return value.__name__

    def _new_name(self, wanted: str) -> str:
        while (
            name := wanted + str(self._uses[wanted] + 1) * bool(self._uses[wanted])
        ) in self._taken:
            self._uses[wanted] += 1
        self._taken.add(name)
        return name

    def _parameters(self, call: Call) -> list[str]:
        function = self._functions.get(call.function)
        return function.parameters if function else []

    def _outputs(self, call: Call) -> int:
        """One, where they have put all their outputs in a vector."""
        reply = self._replies[call]
        function, is_apart = self._functions.get(call.function), isinstance(reply.value, tuple)
        return (
            function.outputs if function and call.is_by_name and (is_apart or reply.failure) else 1
        )


def is_small(value: Any, room: float) -> bool:
    """Whether it is plain data with at most `room` items. It may be a student's, of any shape."""
    waiting = [value]
    while waiting and room >= 0:
        item = waiting.pop()
        if issubclass(type(item), wire.Proxy):
            return False
        if sparse.is_sparse(item):
            room -= math.prod(item.shape)
        elif isinstance(item, np.ndarray) or tensors.is_tensor(item) or tables.is_table(item):
            # An empty one may still have any number of rows.
            room -= math.prod(max(length, 1) for length in item.shape)
            if room >= 0 and (
                tables.is_table(item) or (isinstance(item, np.ndarray) and item.dtype.kind in "UO")
            ):
                waiting += [cell for cell in np.ravel(item) if isinstance(cell, str | list | dict)]
        elif isinstance(item, list | tuple | dict | set | frozenset):
            room -= len(item)
            waiting += [*item, *item.values()] if isinstance(item, dict) else item
        elif isinstance(item, str | bytes):
            room -= len(item) // 25
        elif not wire.is_data(item):
            return False
    return room >= 0


def _command(argv: list[str], files: dict[str, Any], stdin: str) -> str:
    """With the files that it is given."""
    lines = []
    for name, content in (files | ({"input.txt": stdin} if stdin else {})).items():
        if isinstance(content, str) and len(content) < 3000 and content.count("\n") <= 60:
            lines += [f"# {name} holds:", *(f"#   {line}" for line in content.splitlines())]
        else:
            lines.append(f"# {name} is too long to show")
    return "\n".join([*lines, shlex.join(["python", *argv]) + " < input.txt" * bool(stdin)])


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
    return found[0] if len(found) == 1 else None


def _described(value: Any) -> str:
    if issubclass(type(value), wire.Proxy):
        return "<a right one, from the check>"
    module, name = (
        getattr(value, "__module__", None),
        getattr(value, "__qualname__", None) or getattr(value, "__name__", None),
    )
    if classes.is_library(module) and isinstance(name, str):
        return f"{module}.{name}".removeprefix("builtins.").replace("numpy.", "np.", 1)
    if classes.is_library(type(value).__module__) and not inspect.isroutine(value):
        return shortened(re.sub(r" at 0x\w+", "", " ".join(repr(value).split())), 200)
    return f"<a {'function' if inspect.isroutine(value) else type(value).__name__} from the check>"


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
