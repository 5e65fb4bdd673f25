"""What each check and known mistake depends on, so that an edit draws only what it can change."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from grader.assignment.config import FILE, Config
from grader.files import digest, file_hash
from grader.freezing.store import assignment_files

# These matter only to themselves, and to a file that imports them. Any other matters to all.
_SEPARATE = re.compile(r"test_\w*|mistakes|alternatives|experiments")


class Digests:
    """The engine, the packages and the data are left out: the store keeps their cases apart."""

    def __init__(self, folder: Path, config: Config) -> None:
        self._files = {path: _top(name) for name, path in assignment_files(folder).items()}
        self._files.pop(folder / FILE)
        # Points and titles decide no case.
        asked = [(q.id, q.functions, q.variables, q.programs) for q in config.questions]
        self._settings = asked, config.limits, config.data
        self._folder = folder
        self._of_file, self._imports = cache(self._split), cache(self._imported_by)

    def of(self, path: Path, name: str) -> str:
        """Of the check or mistake that the file defines under this name."""
        common, mentioned, parts = self._of_file(path)
        # One that is made in some other way may come from any part.
        needed, waiting = (
            set[str](),
            {name, *mentioned} & parts.keys() if name in parts else {*parts},
        )
        while waiting:
            needed |= waiting
            waiting = {n for each in waiting for n in _names(parts[each])} & parts.keys() - needed
        return digest(common, {each: [*map(ast.dump, parts[each])] for each in needed})

    def _split(self, path: Path) -> tuple[str, set[str], dict[str, list[ast.stmt]]]:
        """The digest of what all in the file share, the names in that, and the parts by name."""
        parts: dict[str, list[ast.stmt]] = {}
        for statement in ast.parse(path.read_bytes()).body:
            parts.setdefault(_owner(statement), []).append(statement)
        rest = parts.pop("", [])
        others = {p.relative_to(self._folder).as_posix(): file_hash(p) for p in self._used_by(path)}
        return digest(self._settings, others, [*map(ast.dump, rest)]), _names(rest), parts

    def _used_by(self, path: Path) -> set[Path]:
        used = {other for other, top in self._files.items() if not _SEPARATE.fullmatch(top)}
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
    return isinstance(node, ast.Import | ast.ImportFrom)


def _top(name: str) -> str:
    """The module or package that holds a file."""
    return name.partition("/")[0].removesuffix(".py")


def _owner(statement: ast.stmt) -> str:
    """The check or mistake that it defines, or is a variant of. Empty for anything else."""
    if isinstance(statement, ast.FunctionDef):
        for decorator in statement.decorator_list:
            match decorator:
                case ast.Call(
                    ast.Name("check" | "mistake") | ast.Attribute(_, "check" | "mistake")
                ):
                    return statement.name
                case ast.Attribute(ast.Name(owner), "variant"):
                    return owner
    return ""


def _names(statements: Iterable[ast.stmt]) -> set[str]:
    return {node.id for s in statements for node in ast.walk(s) if isinstance(node, ast.Name)}
