"""The worker's side of the search for a faulty line: edited code takes the place of the loaded.

That is quick, but not quite the same as loading an edited file, which the grader does in the end.
"""

import __future__

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from types import FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from grader.edits.tree import TOO_LONG, Block
from grader.languages.python.messages import Edits

_WRAPPERS = 3  # round one function, that are looked through


class _TooLong(BaseException):
    """Not an Exception, so that their code is unlikely to catch it."""


class Editing:
    """`modules` are theirs, by file name. Within a `with`, the lines that they run are counted."""

    def __init__(self, root: Path, modules: Mapping[str, ModuleType]) -> None:
        self.is_active = False
        self._root, self._modules = str(root), modules
        self._blocks: list[Block] = []
        self._undo, self._loads = ExitStack(), True
        self._caches: list[Callable[[], None]] = []
        self._steps = self._most = 0
        self._seen: set[tuple[str, int]] | None = None

    def apply(self, edits: Edits) -> list[Any]:
        """Gives the steps since the last time, whether all loads, and the lines that were seen."""
        seen = [(Path(f).relative_to(self._root).as_posix(), n) for f, n in self._seen or ()]
        steps = self._steps
        self._steps, self._most, self._seen = 0, edits.steps, set() if edits.watch else None
        if not self.is_active:
            values = (v for module in self._modules.values() for v in vars(module).values())
            self._caches = [v.cache_clear for v in values if "cache_clear" in vars(type(v))]
            self.is_active = True
        if edits.blocks != self._blocks:
            self._undo.close()
            self._blocks, self._loads = edits.blocks, False
            with suppress(BaseException):
                for block in edits.blocks:
                    self._replace(block)
                self._loads = True
        for clear in self._caches:
            clear()
        return [steps, self._loads, sorted(seen)]

    def __enter__(self) -> None:
        sys.settrace(self._entered)

    def __exit__(self, *_: object) -> None:
        sys.settrace(None)

    def _replace(self, block: Block) -> None:
        filename, made = str(Path(self._root, block.path)), dict[str, Any]()
        module, flags = self._modules[filename], __future__.annotations.compiler_flag
        code = compile("\n" * (block.line - 1) + block.text, filename, "exec", flags)
        with self:
            exec(code, vars(module), made)
        for name, new in made.items():
            old = getattr(module, name)
            users = [m for m in self._modules.values() if vars(m).get(name, ...) is old]
            self._put(users, name, old, new)

    def _put(self, owners: list[Any], name: str, old: Any, new: Any) -> None:
        """A function or a class is changed in place, since tables and objects hold the old one."""
        if isinstance(old, type) and isinstance(new, type):
            for member, value in vars(new).items():
                if member in vars(old) and (callable(value) or not member.startswith("__")):
                    self._put([old], member, vars(old)[member], value)
        elif edited := next(_functions(new), None):
            for theirs in _functions(old):
                if theirs.__code__.co_name == edited.__code__.co_name:
                    for part in ("__code__", "__defaults__", "__kwdefaults__"):
                        self._set(theirs, part, getattr(edited, part))
        else:
            for owner in owners:
                self._set(owner, name, new)

    def _set(self, owner: Any, name: str, value: Any) -> None:
        self._undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)

    def _entered(self, frame: FrameType, *_: object) -> Any:
        return self._step(frame) if frame.f_code.co_filename.startswith(self._root) else None

    def _step(self, frame: FrameType, *_: object) -> Any:
        self._steps += 1
        if self._steps > self._most:
            raise _TooLong(TOO_LONG)
        if self._seen is not None:
            self._seen.add((frame.f_code.co_filename, frame.f_lineno))
        return self._step


def _functions(value: Any, depth: int = _WRAPPERS) -> Iterator[FunctionType]:
    """The one that it is or stands for, and any that a decorator has wrapped in that."""
    inner: Any = value.fget if isinstance(value, property) else value
    inner = inner.pyfunc if isinstance(inner, np.vectorize) else inner
    if type(value := inspect.unwrap(inner)) is FunctionType:
        yield value
        for cell in value.__closure__ or () if depth else ():
            with suppress(ValueError):  # the cell is empty
                yield from _functions(cell.cell_contents, depth - 1)
