"""Loads a student's modules one top-level statement at a time, so that one failure costs one."""

import __future__

import ast
import atexit
import builtins
import gc
import importlib
import inspect
import io
import os
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.machinery import FileFinder, ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.languages.python import magics, stand_ins
from grader.languages.python.forbidding import HOOK, Forbidding
from grader.languages.python.messages import Line, Load, Trouble
from grader.languages.python.plotting import imports
from grader.languages.python.stand_ins import Inert
from grader.languages.python.substitutes import Substitutes

_EXPORTED_MAGIC = re.compile(r"get_ipython\(\)\.(run_|magic|system|getout)")
# After this many statements have ended a worker, the rest of the script is not worth the wait.
FATAL_STATEMENTS = 2
_TRACE_LINES = 8
_CACHED = type(cache(len))


class Missing(BaseException):
    """Their code has left nothing under a name that is asked for."""


class Modules:
    def __init__(
        self,
        load: Load,
        announce: Callable[[Line | None], None],
        substitutes: Substitutes,
        forbidding: Forbidding,
    ) -> None:
        self.troubles: list[Trouble] = []
        self.builtins: dict[str, Any] = vars(builtins) | {"__import__": self._import}
        self.builtins[HOOK] = forbidding.notice
        self.builtins[magics.RUN] = self._run_magic
        self._load, self._substitutes, self._forbidding = load, substitutes, forbidding
        self._announce: Callable[[Line | None], None] = announce
        self._root = Path.cwd()
        self._folders = [str(self._root / folder) for folder in load.folders]
        self._allowed = {*sys.stdlib_module_names, *load.importable, *imports.PLOTTING}
        self._allowed.discard("tqdm")  # the real one has forms that need a notebook, or processes
        self._functions = {*map(self._theirs, load.defined_in.keys() - load.variables)}
        self._begun: dict[str, ModuleType] = {}  # by file
        self._is_importing = False  # the statement that is running is only an import
        self._running: list[Line] = []
        self.loaded: dict[str, ModuleType] = {}  # by path, so that a class is defined only once
        self._found: dict[str, Any] = {}

    def load(self) -> None:
        """Run every file that defines something which is asked for."""
        self._take_over_imports()
        os.chdir(self._folders[0])  # where the student would run it, beside any data
        defined_in, substitutes = self._load.defined_in, self._substitutes
        modules = {file: self._module(file) for file in dict.fromkeys(defined_in.values())}
        self._announce = lambda _: None
        for module in self.loaded.values() if substitutes.callables else ():
            for value in vars(module).values():
                if type(value) is _CACHED:  # a self-test may have filled it with wrong answers
                    value.cache_clear()
        found = {n: vars(modules[file]).get(self._theirs(n)) for n, file in defined_in.items()}
        for name, theirs in self._load.spellings.items():
            owner, _, method = name.partition(".")
            if method and isinstance(kind := found.get(owner), type):
                setattr(kind, method, inspect.getattr_static(kind, theirs.partition(".")[2], None))
        found |= {n: substitutes.of(n, None) for n in substitutes.callables - defined_in.keys()}
        functions = {
            n: f for n, f in found.items() if callable(f) and n not in self._load.variables
        }
        # As in Octave, a function may call one in another file without importing it.
        also = {self._theirs(name): function for name, function in functions.items()}
        self.builtins.update(also | functions | self.builtins)
        self._found = {n: found[n] for n in self._load.variables if found.get(n) is not None}
        self._found |= {n: partial(self._run, file) for n, file in self._load.programs.items()}
        self._found |= functions

    def find(self, name: str) -> Any:
        if (found := self._found.get(name, ...)) is ...:
            raise Missing
        return found

    def execute(self, module: ModuleType, filename: str, *, as_program: bool = False) -> None:
        """A program stops at its first error. Any other file goes on with the next statement."""
        path, namespace = Path(filename), vars(module)
        file = path.relative_to(self._root).as_posix()
        namespace["__builtins__"] = self.builtins
        self._begun.setdefault(file, module)
        for name in self._substitutes.callables - self._load.defined_in.keys():
            namespace[name] = self._substitutes.of(name, None)
        defined: dict[str, Any] = {}
        code = path.read_text("utf-8")
        # A plain script may call it to learn that it is not in a notebook.
        if file.endswith(".ipynb") or _EXPORTED_MAGIC.search(code):
            namespace.setdefault("get_ipython", Inert())
        for statement in _statements(ast.parse(code, filename)):
            line = file, statement.lineno
            if self._skipped(statement, line):
                continue
            self._running.append(line)
            self._is_importing = isinstance(statement, ast.Import | ast.ImportFrom)
            if _runs_code(statement):
                self._announce(line)
            magics.keep_wrapped(statement, module)
            tree = ast.Module([statement], [])
            Inert.has_guessed = False
            try:
                if file not in self._load.given:
                    tree = self._forbidding.rewritten(tree, file)
                with self._substituting(namespace, statement, file):
                    # Annotations are never evaluated, so one that names nothing costs nothing.
                    flags = __future__.annotations.compiler_flag
                    exec(compile(tree, filename, "exec", flags), namespace)
            except BaseException as error:
                if as_program:
                    raise
                if isinstance(error, MemoryError):
                    os._exit(1)  # the next worker skips this statement, and has the memory back
                if stand_ins.caused(error):  # what it would have set is unknown, and not missing
                    unset = _names_in(statement) - namespace.keys() - self.builtins.keys()
                    namespace |= dict.fromkeys(unset - self._functions, stand_ins.InertNumber())
                trouble = self.trouble(error)
                self.troubles.append(Trouble(trouble.summary, [line, *trouble.trace[1:]]))
            self._running.pop()
            self._is_importing = False
            defined |= {n: f for n in self._functions if callable(f := namespace.get(n))}
        namespace.update(defined)  # a script may have ended with `entropy = entropy(counts)`
        for name in self._load.replaced_stubs.get(file, ()):
            namespace[name] = namespace.get(self._theirs(name))
        self.loaded.setdefault(filename, module)
        if self._running:
            self._announce(self._running[-1])

    def _theirs(self, name: str) -> str:
        return self._load.spellings.get(name, name)

    def _run_magic(self, written: str, names: dict[str, Any], shares: bool, is_main: bool) -> None:
        """`%run` and `%load`, which leave a file's names among the notebook's."""
        if not (file := self._load.aliases.get(f"%run {written}")):
            raise FileNotFoundError(f"{written} is not among the files of code that you handed in.")
        if any(file == running for running, _ in self._running):  # as one that the notebook wrote
            return
        if shares:
            module = next(each for each in self._begun.values() if vars(each) is names)
        else:
            module = ModuleType("__main__" if is_main else names["__name__"])
            module.__file__ = str(self._root / file)
        self.execute(module, str(self._root / file))
        names |= {name: value for name, value in vars(module).items() if name[:2] != "__"}

    def _module(self, file: str) -> ModuleType:
        filename, variables = str(self._root / file), self._load.variables
        if any(self._load.defined_in.get(name) == file for name in variables):
            name = "__main__"  # its values are those that running it leaves
        else:
            if dotted := self._load.modules.get(file):
                with suppress(ImportError):  # its package has the name of another
                    importlib.import_module(dotted)
            if filename in self.loaded:
                return self.loaded[filename]
            name = f"submission_{len(self._begun)}"
        self.execute(module := _new_module(name, filename), filename)
        return module

    def _run(self, file: str) -> None:
        """As `python FILE` does, to the closing of the files that it has left open."""
        filename = str(self._root / file)
        atexit._clear()
        try:
            self.execute(_new_module("__main__", filename), filename, as_program=True)
        finally:
            for thread in threading.enumerate()[1:]:
                if not thread.daemon and not thread.name.startswith("ThreadPoolExecutor"):
                    thread.join()
            atexit._run_exitfuncs()
            for stream in (each for each in gc.get_objects() if issubclass(type(each), io.IOBase)):
                with suppress(ValueError, OSError):
                    stream.flush()

    @contextmanager
    def _substituting(
        self, namespace: dict[str, Any], statement: ast.stmt, file: str
    ) -> Iterator[None]:
        substitutes = self._substitutes
        before = {name: namespace.get(self._theirs(name)) for name in substitutes.callables}
        variables = substitutes.variables and substitutes.variables & _names_in(statement)
        namespace |= {name: substitutes.value_of(name) for name in variables}
        try:
            yield
        finally:
            namespace |= {name: substitutes.value_of(name) for name in variables}
            # At once, before an import, a default argument or a table can take hold of their own.
            for name, earlier in before.items():
                own = namespace.get(self._theirs(name))
                borrowed = isinstance(statement, ast.ImportFrom)
                is_theirs = not borrowed or file == self._load.defined_in.get(name)
                if own is not earlier and callable(own) and is_theirs:
                    others = {n for n, value in namespace.items() if value is own}  # `f = helper`
                    names = {self._theirs(name)} | others - self._load.defined_in.keys()
                    namespace |= dict.fromkeys(names, substitutes.of(name, own))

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
            def create_module(self, spec: ModuleSpec) -> ModuleType | None:
                return modules.loaded.get(self.path)

            def exec_module(self, module: ModuleType) -> None:
                if self.path not in modules.loaded:
                    modules.execute(module, self.path)

        def finder(folder: str) -> FileFinder:
            if not Path(folder).is_relative_to(self._root):
                raise ImportError
            return FileFinder(folder, (Loader, [".py"]))

        sys.path_hooks.insert(0, finder)
        sys.path[:0] = self._folders

    def _import(
        self, name: str, scope: Any = None, local: Any = None, names: Any = (), level: int = 0
    ) -> object:
        if level and name and not (scope or {}).get("__package__"):
            level = 0  # `from .helpers import f`, in a file that is not loaded as a package
        top = name.partition(".")[0]
        from_c = isinstance(names, list)  # a library's own import, made during the student's call
        file = self._load.aliases.get(name.rpartition(".")[2])
        is_library = top in self._allowed or top in imports.FOR_DISPLAY
        if file and not is_library and (names or top == name):
            return self._begun.get(file) or self._module(file)
        if not (
            level or from_c or top in self._allowed or PathFinder.find_spec(top, self._folders)
        ):
            if top in imports.FOR_DISPLAY:
                return imports.for_display(name if names else top)
            # Code that tests for Colab must not find it, or it would look for its files there.
            if name == "google.colab" and self._is_importing:
                return Inert()
            allowed = ", ".join([*self._load.packages, "the standard library"])
            message = f"{top} is neither a file of yours nor allowed here ({allowed})."
            raise ModuleNotFoundError(message, name=top)
        return builtins.__import__(name, scope, local, names, level)


def _new_module(name: str, filename: str) -> ModuleType:
    sys.modules[name] = module = ModuleType(name)
    module.__file__ = filename
    return module


def _names_in(statement: ast.stmt) -> set[str]:
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}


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
