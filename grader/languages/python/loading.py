"""Loads a student's modules one top-level statement at a time, so that one failure costs one."""

import __future__

import ast
import builtins
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from importlib.machinery import FileFinder, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.languages.python.messages import Line, Load, Trouble
from grader.languages.python.stand_ins import PLOTTING, Substitutes

# After this many statements have ended a worker, the rest of the script is not worth the wait.
FATAL_STATEMENTS = 2
_TRACE_LINES = 8


class Modules:
    def __init__(
        self, load: Load, announce: Callable[[Line | None], None], substitutes: Substitutes
    ) -> None:
        self.troubles: list[Trouble] = []
        self.builtins: dict[str, Any] = vars(builtins) | {"__import__": self._import}
        self._load, self._substitutes = load, substitutes
        self._announce: Callable[[Line | None], None] = announce
        self._root = Path.cwd()
        self._folders = [str(self._root / folder) for folder in load.folders]
        self._allowed = {*sys.stdlib_module_names, *load.packages, *PLOTTING}
        self._running: list[Line] = []

    def functions(self) -> dict[str, Any]:
        """Load every home, and give the functions that came of it."""
        self._take_over_imports()
        os.chdir(self._folders[0])  # where the student would run it, beside any data
        modules = {}
        for number, file in enumerate(dict.fromkeys(self._load.defined_in.values())):
            modules[file] = module = ModuleType(f"submission_{number}")
            sys.modules[module.__name__] = module
            module.__file__ = str(self._root / file)
            self.execute(module, module.__file__)
        self._announce = lambda _: None
        found = {
            name: vars(modules[file]).get(name) for name, file in self._load.defined_in.items()
        }
        functions = {name: value for name, value in found.items() if callable(value)}
        # As in Octave, a function may call one in another file without importing it.
        self.builtins.update(functions | self.builtins)
        return functions

    def execute(self, module: ModuleType, filename: str) -> None:
        path = Path(filename)
        file = path.relative_to(self._root).as_posix()
        vars(module)["__builtins__"] = self.builtins
        for name in self._load.substituted.keys() - self._load.defined_in.keys():
            vars(module)[name] = self._substitutes.of(name, None)
        defined: dict[str, Any] = {}
        for statement in _statements(ast.parse(path.read_text("utf-8"), filename)):
            line = file, statement.lineno
            if self._skipped(statement, line):
                continue
            self._running.append(line)
            before = {name: vars(module).get(name) for name in self._load.substituted}
            if _runs_code(statement):
                self._announce(line)
            try:
                # Annotations are never evaluated, so one that names nothing costs nothing.
                flags = __future__.annotations.compiler_flag
                exec(compile(ast.Module([statement], []), filename, "exec", flags), vars(module))
            except MemoryError:
                os._exit(1)  # the next worker skips this statement, and has the memory back
            except BaseException as error:
                trouble = self.trouble(error)
                self.troubles.append(Trouble(trouble.summary, [line, *trouble.trace[1:]]))
            self._running.pop()
            # At once, before an import, a default argument or a table can take hold of their own.
            for name, earlier in before.items():
                own, borrowed = vars(module).get(name), isinstance(statement, ast.ImportFrom)
                is_theirs = not borrowed or file == self._load.defined_in.get(name)
                if own is not earlier and callable(own) and is_theirs:
                    vars(module)[name] = self._substitutes.of(name, own)
            defined |= {n: f for n in self._load.defined_in if callable(f := vars(module).get(n))}
        vars(module).update(defined)  # a script may have ended with `entropy = entropy(counts)`
        if self._running:
            self._announce(self._running[-1])

    def trouble(self, error: BaseException) -> Trouble:
        trace = [
            (Path(frame.f_code.co_filename).relative_to(self._root).as_posix(), number)
            for frame, number in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename.startswith(str(self._root)) and number
        ]
        summary = traceback.format_exception_only(error)[-1].strip()
        if isinstance(error, SystemExit):
            summary = "It called exit(), which ends the program. Return a value instead."
        summary = summary[:2000].replace(f"{self._root}{os.sep}", "")
        lines = list(dict.fromkeys(trace))[-_TRACE_LINES:]
        return Trouble(summary.encode(errors="replace").decode(), lines)

    def _skipped(self, statement: ast.stmt, line: Line) -> bool:
        skip = self._load.skip
        if len(skip) >= FATAL_STATEMENTS and skip[-1][0] == line[0] and skip[-1] < line:
            defines = ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
            constant = isinstance(statement, ast.Assign | ast.AnnAssign) and _is_cheap(statement)
            if not (isinstance(statement, defines) or constant):
                return True
        return line in skip

    def _take_over_imports(self) -> None:
        modules = self

        class Loader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                modules.execute(module, self.path)

        def finder(folder: str) -> FileFinder:
            if not Path(folder).is_relative_to(self._root):
                raise ImportError
            return FileFinder(folder, (Loader, [".py"]))

        sys.path_hooks.insert(0, finder)
        sys.path[:0] = self._folders

    def _import(
        self, name: str, scope: Any = None, local: Any = None, names: Any = (), level: int = 0
    ) -> ModuleType:
        if level and name and not (scope or {}).get("__package__"):
            level = 0  # `from .helpers import f`, in a file that is not loaded as a package
        top = name.partition(".")[0]
        from_c = isinstance(names, list)  # a library's own import, made during the student's call
        if not (
            level or from_c or top in self._allowed or PathFinder.find_spec(top, self._folders)
        ):
            allowed = ", ".join([*self._load.packages, "the standard library"])
            raise ImportError(f"{top} is neither a file of yours nor allowed here ({allowed}).")
        return builtins.__import__(name, scope, local, names, level)


def _statements(tree: ast.Module) -> Iterator[ast.stmt]:
    for statement in tree.body:
        if isinstance(statement, ast.Import):  # `import pandas, numpy` should still give numpy
            yield from (ast.copy_location(ast.Import([n]), statement) for n in statement.names)
        else:
            yield statement


def _runs_code(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.FunctionDef):
        return True
    return any([*statement.decorator_list, *statement.args.defaults, *statement.args.kw_defaults])


def _is_cheap(statement: ast.stmt) -> bool:
    """Whether it calls nothing but mathematics, as in `LOG_HALF = np.log(0.5)`."""
    return all(
        ast.unparse(node.func).partition(".")[0] in ("np", "numpy", "math", "float")
        for node in ast.walk(statement)
        if isinstance(node, ast.Call)
    )
