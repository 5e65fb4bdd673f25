"""The reference's code, imported in this process: solution.py or solution/, over the starter."""

import ast
import importlib
import io
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, chdir, contextmanager, redirect_stdout
from functools import partial
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from grader.assignment import excerpts
from grader.assignment.authors_code import AUTHORS_ERRORS, blame
from grader.errors import InputError
from grader.files import files_in

SOLUTION, STARTER = "solution.py", "starter"


def has_reference(folder: Path) -> bool:
    return bool(own_files(folder))


def own_files(folder: Path) -> dict[str, Path]:
    """By the path that each would have in a hand-in."""
    single, several = folder / SOLUTION, files_in(folder / "solution")
    if single.is_file() and several:
        raise InputError(f"{folder} has both {SOLUTION} and solution/. Keep one of them.")
    return {SOLUTION: single} if single.is_file() else several


def as_hand_in(folder: Path) -> dict[str, bytes]:
    return {name: path.read_bytes() for name, path in own_files(folder).items()}


class Reference(MetaPathFinder):
    """Its modules are private to it, so they clash with no other assignment's, or other copy's."""

    def __init__(self, folder: Path, data: Mapping[str, bytes]) -> None:
        self.folder, own = folder, own_files(folder)
        if not own:
            raise InputError(f"{folder / SOLUTION} is missing. It holds the reference solution.")
        self.place = own.get(SOLUTION, folder / "solution")  # to name in messages
        self.files = own | {n: p for n, p in files_in(folder / STARTER).items() if n not in own}
        self.trees = {n: self._parsed(p) for n, p in self.files.items() if n.endswith(".py")}
        self.stands_alone = [*self.files] == [SOLUTION] and not data
        self._tops = {name.partition("/")[0].removesuffix(".py") for name in self.trees}
        self._tops -= sys.stdlib_module_names
        self._modules: dict[str, ModuleType] = {}
        self._is_active, self._root = False, folder
        if not self.stands_alone:  # it may open files beside it, as a student's code would
            self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            self._root = Path(self._scratch.name)
            for name in [*self.files, *data]:
                (self._root / name).parent.mkdir(parents=True, exist_ok=True)
            for name, path in self.files.items():
                shutil.copyfile(path, self._root / name)
            for name, content in data.items():
                (self._root / name).write_bytes(content)

    def home(self, name: str) -> str | None:
        """The file that defines a name. One that only imports it comes last."""
        found = [
            (isinstance(statement, ast.Import | ast.ImportFrom), number, file)
            for number, (file, tree) in enumerate(self.trees.items())
            for statement in tree.body
            if name in excerpts.defined_by(statement)
        ]
        return min(found)[2] if found else SOLUTION if SOLUTION in self.trees else None

    def find(self, name: str) -> Any:
        """For a program, a function that runs it. Raises AttributeError."""
        if name in self.trees:
            return partial(self._run, name)
        file = SOLUTION if self.stands_alone else self.home(name)
        if file and name in (namespace := vars(self.module(file))):
            return namespace[name]
        raise AttributeError(f"{self.place.name} does not define {name}")

    def module(self, file: str) -> ModuleType:
        name = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        if name in self._modules:
            return self._modules[name]
        try:
            with self._swapped_in(), redirect_stdout(io.StringIO()):
                return importlib.import_module(name)
        except AUTHORS_ERRORS as error:
            beside = isinstance(error, ImportError) and (self.folder / f"{error.name}.py").exists()
            advice = ". A solution stands alone: it imports nothing from its folder." * beside
            raise InputError(blame(error, self.folder, self.files[file]) + advice) from None

    @contextmanager
    def active(self) -> Iterator[None]:
        """For running its code, which may import its other files, or open them."""
        with ExitStack() as stack:
            if not self.stands_alone:
                stack.enter_context(self._swapped_in())
            yield

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        if stem.partition("/")[0] not in self._tops:
            return None
        for file in filter(self.trees.__contains__, [f"{stem}/__init__.py", f"{stem}.py"]):
            # Its tracebacks name the author's own file, and its __file__ the copy.
            is_given = self.files[file].is_relative_to(self.folder / STARTER)
            loader = (_Lenient if is_given else _Uncached)(name, str(self.files[file]))
            return spec_from_file_location(name, self._root / file, loader=loader)
        is_folder = any(file.startswith(f"{stem}/") for file in self.trees)
        return ModuleSpec(name, None, is_package=True) if is_folder else None

    @contextmanager
    def _swapped_in(self) -> Iterator[None]:
        if self._is_active:
            yield
            return
        others = self._taken_out()
        sys.modules.update(self._modules)
        sys.meta_path.insert(0, self)
        self._is_active = True
        try:
            with chdir(Path() if self.stands_alone else self._root):
                yield
        finally:
            sys.meta_path.remove(self)
            self._is_active, self._modules = False, self._taken_out()
            sys.modules.update(others)

    def _taken_out(self) -> dict[str, ModuleType]:
        loaded = self._tops & sys.modules.keys()
        inner = tuple(f"{top}." for top in loaded if hasattr(sys.modules[top], "__path__"))
        names = (
            [*loaded, *(name for name in sys.modules if name.startswith(inner))]
            if inner
            else loaded
        )
        return {name: sys.modules.pop(name) for name in names}

    def _run(self, file: str) -> None:
        main, before = ModuleType("__main__"), sys.modules["__main__"]
        main.__file__, sys.modules["__main__"] = str(self._root / file), main
        try:
            exec(compile(self.trees[file], self.files[file], "exec", dont_inherit=True), vars(main))
        finally:
            sys.modules["__main__"] = before
            vars(main).clear()  # which closes the files that it has left open

    def _parsed(self, path: Path) -> ast.Module:
        try:
            return ast.parse(path.read_bytes(), path)
        except (SyntaxError, ValueError) as error:
            raise InputError(blame(error, self.folder, path)) from None


class _Uncached(SourceFileLoader):
    """Bytecode goes stale when a file changes twice in a second."""

    def path_stats(self, path: str) -> Mapping[str, Any]:
        raise OSError


class _Lenient(_Uncached):
    """For the starter, whose failed imports are skipped here as they are for students."""

    def get_code(self, fullname: str) -> CodeType:
        tree = ast.parse(Path(self.path).read_bytes(), self.path)
        skip = ast.ExceptHandler(ast.Name("ImportError", ast.Load()), None, [ast.Pass()])
        for number, statement in enumerate(tree.body):
            is_future = getattr(statement, "module", "") == "__future__"
            if isinstance(statement, ast.Import | ast.ImportFrom) and not is_future:
                tree.body[number] = ast.copy_location(
                    ast.Try([statement], [skip], [], []), statement
                )
        return compile(ast.fix_missing_locations(tree), self.path, "exec", dont_inherit=True)
