"""Noticing when a student's own code calls what a question forbids.

Each call in their files is rewritten to show us what is called, so the name that they call it by
makes no difference, and neither do a library's own calls or a comment.
"""

import ast
import builtins
import pkgutil
from collections.abc import Callable
from functools import cache, partial
from types import ModuleType
from typing import Any

from grader.languages.python.messages import Line

HOOK = "__graded_call__"
_ARRAYS = {"numpy": "numpy.ndarray", "torch": "torch.Tensor"}
Test = Callable[[Any], bool]


def resolved(name: str) -> Any:
    """What an entry of `forbid` names. Raises ImportError, AttributeError or ValueError."""
    is_built_in = hasattr(builtins, name.partition(".")[0])
    return pkgutil.resolve_name(f"builtins:{name}" if is_built_in else name)


@cache
def spellings(name: str) -> set[str]:
    """The words by which code can first get hold of it: `np.abs` is `np.absolute` too."""
    owner, _, last = name.rpartition(".")
    target, namespace = resolved(name), vars(resolved(owner)) if owner else {}
    return {last, *(other for other, value in namespace.items() if value is target)}


class Forbidding:
    def __init__(self, names: list[str]) -> None:
        self._tests = {name: _test_for(name) for name in names}
        self._seen: dict[str, Line] = {}

    def rewritten(self, tree: ast.Module, file: str) -> ast.Module:
        return ast.fix_missing_locations(_Rewriter(file).visit(tree)) if self._tests else tree

    def notice(self, value: Any, line: Line, is_called: bool) -> Any:
        """A function that is passed on, as in `map(sorted, rows)`, is as good as called."""
        if is_called or (callable(value) and not isinstance(value, type)):
            inner = value.func if type(value) is partial else value
            for name, test in self._tests.items():
                if test(inner):
                    self._seen.setdefault(name, line)
        return value

    def take(self) -> dict[str, Line]:
        seen, self._seen = self._seen, {}
        return seen


class _Rewriter(ast.NodeTransformer):
    def __init__(self, file: str) -> None:
        self._file = file

    def visit_Call(self, call: ast.Call) -> ast.Call:
        self.generic_visit(call)
        call.func = self._noticed(call.func, is_called=True)
        call.args = [self._noticed(argument, is_called=False) for argument in call.args]
        for keyword in call.keywords:
            keyword.value = self._noticed(keyword.value, is_called=False)
        return call

    def _noticed(self, node: ast.expr, *, is_called: bool) -> ast.expr:
        if not (is_called or isinstance(node, ast.Name | ast.Attribute)):
            return node
        line: Any = self._file, node.end_lineno
        arguments = [node, ast.Constant(line), ast.Constant(is_called)]
        return ast.copy_location(ast.Call(ast.Name(HOOK, ast.Load()), arguments, []), node)


def _test_for(name: str) -> Test:
    try:
        target = resolved(name)
    except (ImportError, AttributeError):  # it is not allowed at all, so nothing can call it
        return lambda _: False
    if isinstance(target, ModuleType):
        return partial(_is_from, name, _members(target))
    owner, _, method = name.rpartition(".")
    if owner and isinstance(kind := resolved(owner), type):
        return lambda value: value is target or _is_method(value, kind, method)
    if owner in _ARRAYS:  # `x.std()` is `np.std(x)`
        array = resolved(_ARRAYS[owner])
        return lambda value: value is target or _is_method(value, array, method)
    if isinstance(target, type):  # also by a subclass, or a method such as `from_pretrained`
        return lambda value: (
            _is_subclass(getattr(value, "__self__", None), target) or _is_subclass(value, target)
        )
    return lambda value: value is target


def _is_subclass(value: Any, kind: type) -> bool:
    return isinstance(value, type) and issubclass(value, kind)


def _members(module: ModuleType) -> set[int]:
    """Those written in C may say that they belong to another: heapq's to _heapq."""
    names = getattr(module, "__all__", None) or [n for n in vars(module) if n[0] != "_"]
    found = (vars(module).get(name) for name in names)
    return {id(value) for value in found if callable(value) and not isinstance(value, type)}


def _is_from(module: str, members: set[int], value: Any) -> bool:
    own = getattr(value, "__module__", None)
    return id(value) in members or (isinstance(own, str) and f"{own}.".startswith(f"{module}."))


def _is_method(value: Any, kind: type, method: str) -> bool:
    owner = getattr(value, "__self__", None)
    if not isinstance(owner, kind) or getattr(value, "__name__", "") != method:
        return False
    return getattr(type(owner), method) is getattr(kind, method, None)  # and not one of their own
