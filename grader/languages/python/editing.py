"""The worker's side of the search for a faulty line: edited code takes the place of the loaded."""

import __future__

import ast
import inspect
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType, FunctionType
from typing import Any

from grader.edits.tree import TOO_LONG, Block
from grader.languages.python.forbidding import Forbidding
from grader.languages.python.messages import Edits


class _TooLong(BaseException):
    """Not an Exception, so that their code is unlikely to catch it."""


class Editing:
    """Once it has been used, the lines that their code runs are counted."""

    def __init__(
        self, root: Path, namespaces: Callable[[str], Any], forbidding: Forbidding
    ) -> None:
        self.is_active = False
        self._root, self._namespaces, self._forbidding = str(root), namespaces, forbidding
        self._blocks: dict[int, Block] = {}
        self._caches: dict[str, Callable[[], None]] = {}
        self._steps = self._most = 0
        self._seen: set[tuple[str, int]] | None = None

    def apply(self, edits: Edits) -> list[Any]:
        """Gives the steps since the last time, whether all loads, and the lines that were seen."""
        seen = [(Path(f).relative_to(self._root).as_posix(), n) for f, n in self._seen or ()]
        steps, loads, is_stale = self._steps, True, False
        self._steps, self._most, self._seen = 0, edits.steps, set() if edits.watch else None
        self.is_active = True
        for number, block in enumerate(edits.blocks):
            if is_stale or self._blocks.get(number) != block:
                self._blocks[number] = block
                try:
                    is_stale |= self._replace(block)
                except BaseException:
                    loads = False
        for clear in self._caches.values():
            clear()
        return [steps, loads, sorted(seen)]

    def __enter__(self) -> None:
        sys.settrace(self._entered if self.is_active else None)

    def __exit__(self, *_: object) -> None:
        sys.settrace(None)

    def _replace(self, block: Block) -> bool:
        """Whether it has set a constant, from which a later block may be worked out."""
        filename = str(Path(self._root, block.path))
        namespace, made = self._namespaces(filename), dict[str, Any]()
        source: Any = "\n" * (block.line - 1) + block.text
        if self._forbidding.is_active:
            source = self._forbidding.rewritten(ast.parse(source), block.path)
        with self:
            flags = __future__.annotations.compiler_flag
            exec(compile(source, filename, "exec", flags), namespace, made)
        sets = False
        for name, new in made.items():
            if hasattr(old := namespace.get(name), "cache_clear"):
                self._caches[name] = old.cache_clear
            # In place, since imports, tables and objects hold the old function.
            pairs = list(_functions(old, new))
            for theirs, edited in pairs:
                theirs.__code__, theirs.__defaults__ = edited.__code__, edited.__defaults__
                theirs.__kwdefaults__ = edited.__kwdefaults__
            if not (pairs or isinstance(new, type)):
                namespace[name], sets = new, True
        return sets

    def _entered(self, frame: FrameType, *_: object) -> Any:
        return self._step(frame) if frame.f_code.co_filename.startswith(self._root) else None

    def _step(self, frame: FrameType, *_: object) -> Any:
        self._steps += 1
        if self._steps > self._most:
            raise _TooLong(TOO_LONG)
        if self._seen is not None:
            self._seen.add((frame.f_code.co_filename, frame.f_lineno))
        return self._step


def _functions(old: Any, new: Any) -> Iterator[tuple[FunctionType, FunctionType]]:
    """Each function of a block as it was loaded, with its edited version."""
    if isinstance(old, type) and isinstance(new, type):
        for name, member in vars(new).items():
            yield from _functions(vars(old).get(name), member)
    elif isinstance(old, property) and isinstance(new, property):
        yield from _functions(old.fget, new.fget)
    elif type(old := inspect.unwrap(old)) is type(new := inspect.unwrap(new)) is FunctionType:
        is_a_decorators = old.__code__.co_name != new.__code__.co_name
        yield from [] if is_a_decorators else [(old, new)]
