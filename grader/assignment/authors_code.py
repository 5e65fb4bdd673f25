"""Running an author's own code in the grader's process: importing it, timing it, and its errors."""

import ast
import importlib
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Literal, NoReturn

from grader.errors import GraderError, InputError


class TooSlow(BaseException):
    """Not an Exception, so that nothing takes it for a failed case and tries again."""


AUTHORS_ERRORS = (Exception, SystemExit, TooSlow)


@contextmanager
def time_limit(seconds: float, clock: Literal["cpu", "wall", "fatal"] = "cpu") -> Iterator[None]:
    """A busy machine brings only the "wall" limit nearer. No exception gets out of a loop in C,
    so the last resort is "fatal", which counts CPU time and then ends the process."""
    if not hasattr(signal, "SIGALRM"):  # as on Windows
        yield
        return

    def stop(*_: object) -> NoReturn:
        raise TooSlow(f"still running after {seconds:g} s")

    timer, number = {
        "cpu": (signal.ITIMER_PROF, signal.SIGPROF),
        "wall": (signal.ITIMER_REAL, signal.SIGALRM),
        "fatal": (signal.ITIMER_VIRTUAL, signal.SIGVTALRM),
    }[clock]
    before = signal.signal(number, signal.SIG_DFL if clock == "fatal" else stop)
    outer = signal.setitimer(timer, seconds, 1)  # and each second, in case a bare except takes it
    try:
        yield
    finally:
        signal.setitimer(timer, *outer)
        signal.signal(number, before)


@contextmanager
def importing_from(folder: Path) -> Iterator[None]:
    """Inside, the folder's modules are imported by plain name. Afterwards they are forgotten,
    since every assignment has a `solution`."""
    if not __debug__:
        raise GraderError("Python is running with -O, which would switch off every check's assert")
    names = {path.stem for path in folder.iterdir() if path.suffix == ".py" or path.is_dir()}
    names -= sys.stdlib_module_names | {"grader"}

    def ours() -> list[str]:
        return [name for name in sys.modules if name.partition(".")[0] in names]

    hidden = {name: sys.modules.pop(name) for name in ours()}
    path, bytecode = sys.path[:], sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # it goes stale when a file changes twice in a second
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path[:], sys.dont_write_bytecode = path, bytecode
        for name in ours():
            del sys.modules[name]
        sys.modules.update(hidden)


def import_file(folder: Path, path: Path) -> ModuleType:
    """Import a file of the folder, inside `importing_from`."""
    try:
        return importlib.import_module(".".join(path.relative_to(folder).with_suffix("").parts))
    except AUTHORS_ERRORS as error:
        raise InputError(blame(error, folder, path)) from None


def require_distinct_names(path: Path) -> None:
    """Of two checks or mistakes with one name, Python would keep the second and say nothing."""
    lines: dict[str, int] = {}
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.FunctionDef) and node.decorator_list and node.name != "_":
            if node.name in lines:
                raise InputError(
                    f"{path}, line {node.lineno}: {node.name} is already defined on line "
                    f"{lines[node.name]}. Give each its own name."
                )
            lines[node.name] = node.lineno


def blame(error: BaseException, folder: Path, default: Path) -> str:
    """An author's error, at the last line of their own that it passed."""
    place = str(default)
    for frame in traceback.extract_tb(error.__traceback__):
        if Path(frame.filename).is_relative_to(folder):
            place = f"{frame.filename}, line {frame.lineno}"
    if isinstance(error, TooSlow):
        return f"{place}: {error}"
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}, line {error.lineno}: SyntaxError: {error.msg}"
    return f"{place}: {type(error).__name__}: {error}".removesuffix(": ")
