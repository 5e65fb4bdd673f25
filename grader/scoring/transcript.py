"""The steps of a case, written out as lines that a student can paste."""

import ast
import re
import shlex
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from grader.languages.adapter import Syntax
from grader.languages.python import syntax as python
from grader.languages.sources import Function, Verbatim
from grader.scoring import handed_over
from grader.scripts.script import result_of
from grader.scripts.steps import BUILT_IN, COMPARISONS, SYMBOLS, Call, Reply
from grader.values import sharing, tensors, wire
from grader.values.mismatch import describe
from grader.values.size import is_small
from grader.values.wire import Link, Opaque

_ARGUMENT_ITEMS = 150  # above this, an argument is described and not spelt out
_FILES = 5  # of a folder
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
    "delattr": "del {0}.{attribute}",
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
        links = (link for call, _ in steps for link in wire.links_in(call.arguments))
        self._wanted = {link.key for link in links if link.kind == "result"}
        self.lines = [self._line(number) for number in range(len(steps))]

    def changed(self) -> dict[str, Any]:
        """What the steps have left in each argument that is shared with the check, by its name."""
        changes: dict[Any, bytes] = {}
        for call, reply in self._steps:
            changes |= reply.value[1] if call.in_place and not reply.failure else {}
        left: dict[str, Any] = {}
        for (kind, key, *path), encoded in changes.items():
            with suppress(LookupError, ValueError, TypeError, AttributeError):  # it cannot be shown
                if kind == "file":
                    text = wire.decode(encoded)[:300].decode()
                    left[f"open({_file_name(key)!r}).read(300)"] = text
                elif kind != "inside":
                    name = self.name_of(Link(kind, key, tuple(path)))
                    left[name] = wire.decode(encoded, self.name_of)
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
        if self._syntax is not python and call.is_by_name and call.function in self._functions:
            values = self._functions[call.function].with_cells(values)
        texts = [self._text(value) for value in values]
        if call.operation == "assign" and tensors.is_tensor(values[1]):
            grad = values[1].grad
            gradient = "" if grad is None else f"\n{texts[0]}.grad = {self._text(grad)}"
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
        is_kept = call.key and call.number in self._wanted  # and so gets its outputs' names later
        outputs = 1 if is_kept else self._outputs(call)
        return self._syntax.show_call(call.function, by_position, outputs)

    def _text(self, value: Any) -> str:
        if is_small(value, _ARGUMENT_ITEMS):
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
        return Verbatim(name)

    def name_of(self, link: Link) -> Verbatim:
        if link.kind == "name":
            return Verbatim(link.key if self._syntax is python else f"@{link.key}")
        if link.kind in ("callback", "object"):
            if (key := (link.kind, link.key)) not in self._names:
                self._names[key] = self._handed_over(self._given[int(link.key)], link.kind)
            return Verbatim(self._names[key])
        if link.kind == "file":
            is_text, _, *files = link.path
            shown = {_file_name(name): content.decode(errors="replace") for name, content in files}
            self._before += _holding(dict([*shown.items()][:_FILES]))
            name = repr(_file_name(link.key))
            return Verbatim(name if is_text else f"Path({name})")
        if link.kind in ("returned", "inside"):
            return Verbatim("<a part of an object that was handed over>")
        if link.kind == "argument":
            name = self._names.get(("argument", link.key, link.path[0]), "...")
            return Verbatim(self._syntax.show_part(name, link.path[1:], 1))
        outputs = self._outputs(self._steps[int(link.key)][0])
        return Verbatim(self._syntax.show_part(self._names["result", link.key], link.path, outputs))

    def _handed_over(self, value: Any, kind: str) -> str:
        if kind == "object" and not hasattr(value, "__name__"):  # so no function, and no class
            name = self._new_name(_snake_case(type(value).__name__).replace("generator", "rng"))
            self._before += handed_over.making(name, value)
            return name
        found = handed_over.written(value, is_public=self._is_public)
        if not (found and self._syntax is python):
            return handed_over.described(value)
        self._before += [f"{name} = {self._text(part)}" for name, part in found.needs.items()]
        self._taken |= found.needs.keys()
        if isinstance(found.node, ast.Lambda):
            return ast.unparse(found.node)
        self._before.append(ast.unparse(found.node))
        return found.node.name

    def _new_name(self, wanted: str) -> str:
        name = wanted
        while name in self._taken:
            self._uses[wanted] += 1
            name = f"{wanted}{self._uses[wanted] + 1}"
        self._taken.add(name)
        return name

    def _parameters(self, call: Call) -> list[str]:
        function = self._functions.get(call.function)
        return function.parameters if function else []

    def _outputs(self, call: Call) -> int:
        """One, where they have put all their outputs in a vector."""
        reply, function = self._replies[call], self._functions.get(call.function)
        are_apart = isinstance(reply.value, tuple) or reply.failure
        return function.outputs if function and call.is_by_name and are_apart else 1


def _command(argv: list[str], files: dict[str, Any], stdin: str) -> str:
    """With the files that it is given."""
    lines = _holding(files | ({"input.txt": stdin} if stdin else {}))
    return "\n".join([*lines, shlex.join(["python", *argv]) + " < input.txt" * bool(stdin)])


def _holding(files: dict[str, Any]) -> list[str]:
    lines = []
    for name, content in files.items():
        if not isinstance(content, str) or "\0" in content:
            lines.append(f"# {name} is not text")
        elif len(content) < 3000 and content.count("\n") <= 60:
            lines += [f"# {name} holds:", *(f"#   {line}" for line in content.splitlines())]
        else:
            lines.append(f"# {name} is too long to show")
    return lines


def _file_name(place: object) -> str:
    """Without the folder that only keeps it apart from others."""
    return re.sub(r"^\.[0-9a-f]{8}/", "", str(place))


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
