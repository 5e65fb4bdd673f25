"""What each check and known mistake depends on, so that an edit draws only what it can change."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from grader.assignment.config import FILE, Config
from grader.authoring import Mistake
from grader.files import digest, file_hash
from grader.freezing.store import assignment_files

# This code matters only to itself, and to a file that imports it. Any other file matters to all.
_SEPARATE = re.compile(r"(test_\w*|mistakes(/.*)?|experiments)\.py|alternatives/.*\.(py|m|ipynb)")


class _Part(NamedTuple):
    statement: ast.stmt
    after: int  # how much of what the file shares has run by then


class Digests:
    """The engine, the packages and the data are left out: the store keeps their cases apart."""

    def __init__(self, folder: Path, config: Config) -> None:
        files = {name: path for name, path in assignment_files(folder).items() if name != FILE}
        self._files = {path: _top(name) for name, path in files.items()}
        self._shared = {path for name, path in files.items() if not _SEPARATE.fullmatch(name)}
        # Points and titles decide no case.
        asked = [(q.id, q.functions, q.variables, q.programs) for q in config.questions]
        self._settings = asked, config.limits, config.data
        self._folder = folder
        self._of_file, self._imports = cache(self._split), cache(self._imported_by)

    def of(self, path: Path, name: str) -> str:
        """Of the check or mistake that the file defines under this name."""
        common, mentioned, parts = self._of_file(path)
        # One that is made in some other way may come from any part.
        waiting = {name, *mentioned} & parts.keys() if name in parts else {*parts}
        needed = set[str]()
        while waiting:
            needed |= waiting
            used = _names(part.statement for each in waiting for part in parts[each])
            waiting = used & parts.keys() - needed
        return digest(
            common, {n: [(p.after, ast.dump(p.statement)) for p in parts[n]] for n in needed}
        )

    def of_mistake(self, mistake: Mistake) -> str:
        """Another file may have added variants to it."""
        assert mistake.file
        files = (Path(v.__code__.co_filename) for v in mistake.variants if hasattr(v, "__code__"))
        others = [self.of(f, "") for f in files if f != mistake.file and f in self._files]
        own = self.of(mistake.file, mistake.variants[0].__name__)
        return digest(own, others, len(mistake.variants))

    def _split(self, path: Path) -> tuple[str, set[str], dict[str, list[_Part]]]:
        """The digest of what all in the file share, the names in that, and the parts by name."""
        parts, rest = defaultdict[str, list[_Part]](list), list[ast.AST]()
        for statement in ast.parse(path.read_bytes()).body:
            for owner in (owners := _owners(statement)):
                parts[owner].append(_Part(statement, len(rest)))
            rest += _made_on_import(statement) if owners else [statement]
        others = {p.relative_to(self._folder).as_posix(): file_hash(p) for p in self._used_by(path)}
        return digest(self._settings, others, [*map(ast.dump, rest)]), _names(rest), dict(parts)

    def _used_by(self, path: Path) -> set[Path]:
        used = set(self._shared)
        waiting = used | {path}
        while waiting:
            tops = {top for each in waiting if each.suffix == ".py" for top in self._imports(each)}
            waiting = {other for other, top in self._files.items() if top in tops} - used
            used |= waiting
        return used

    def _imported_by(self, path: Path) -> set[str]:
        """Every word in an import, or in a call that makes one. One too many only draws more."""
        words, nodes = set[str](), list[ast.AST]()
        with suppress(SyntaxError, ValueError):  # then nothing can import it either
            nodes += ast.walk(ast.parse(path.read_bytes()))
        for node in filter(_is_import, nodes):
            words.update(re.findall(r"\w+", ast.unparse(node)))
            if isinstance(node, ast.ImportFrom) and node.level:
                words.add(self._files.get(path, ""))
        return words


def _is_import(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return "import" in getattr(node.func, "attr", getattr(node.func, "id", ""))
    if isinstance(node, ast.Assign):
        return "pytest_plugins" in _names(node.targets)
    return isinstance(node, ast.Import | ast.ImportFrom)


def _top(name: str) -> str:
    """The module or package that holds a file."""
    return name.partition("/")[0].removesuffix(".py")


def _owners(statement: ast.stmt) -> set[str]:
    """The check or mistake that it defines. A variant has its mistake's name and its own."""
    if isinstance(statement, ast.FunctionDef):
        for decorator in statement.decorator_list:
            match decorator:
                case ast.Call(
                    ast.Name("check" | "mistake") | ast.Attribute(_, "check" | "mistake")
                ):
                    return {statement.name}
                case ast.Attribute(ast.Name(owner), "variant"):
                    return {owner, statement.name} - {"_"}
    return set()


def _made_on_import(statement: ast.stmt) -> list[ast.AST]:
    """Decorators that compute values. They may use up random numbers that other checks share."""
    computing: list[ast.AST] = []
    for decorator in getattr(statement, "decorator_list", []):
        match decorator:
            case ast.Call(ast.Name("example") | ast.Attribute(_, "example" | "parametrize")):
                if sum(isinstance(node, ast.Call) for node in ast.walk(decorator)) > 1:
                    computing.append(decorator)
    return computing


def _names(trees: Iterable[ast.AST]) -> set[str]:
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
