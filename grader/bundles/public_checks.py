"""The public checks, cut out of the author's files with the helpers that they name."""

import ast
import tempfile
from collections.abc import Collection
from pathlib import Path

from grader.assignment import excerpts, suite
from grader.assignment.answers import Answers
from grader.assignment.loaded import load_assignment
from grader.assignment.suite import Check, Suite
from grader.errors import InputError
from grader.values import wire

# Without that word, a student's pytest would add each failing assert's source to its message.
_HEAD = '"""Public checks, which `grader check` runs. PYTEST_DONT_REWRITE"""\n\n'


def files(folder: Path, frozen: Suite) -> dict[str, bytes]:
    """The files of a folder that grades by the public checks, with no reference."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch)
        (copy / suite.FILE).write_bytes(suite.encode(frozen))
        for module in {check.module for check in frozen.checks}:
            checks = [check for check in frozen.checks if check.module == module]
            (copy / f"{module}.py").write_bytes(_cut(folder / f"{module}.py", checks).encode())
        _require_passing(folder, copy)
        return {path.name: path.read_bytes() for path in copy.iterdir()}


def require_self_contained(path: Path, code: bytes, beside: Collection[str]) -> None:
    """A script that is handed out may import, of the assignment's files, only those `beside` it."""
    try:
        tree = ast.parse(code)
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: SyntaxError: {error.msg}") from None
    for module in _own_imports(path.parent, tree.body):
        if f"{module}.py" not in beside:
            raise InputError(f"{path} is handed out, but imports {module}, which is private.")


def _cut(path: Path, checks: list[Check]) -> str:
    statements = excerpts.without_annotations(ast.parse(path.read_bytes()).body)
    titles = {check.name: check.title for check in checks}
    fixtures = {check.name: _fixtures_of(check) for check in checks}
    public, private = {*titles}.union(*fixtures.values()), set()
    for node in statements:
        if isinstance(node, ast.FunctionDef) and node.name in titles:
            # The rest of a docstring, like a comment, is the author's note.
            body = node.body[bool(ast.get_docstring(node)) :]
            node.decorator_list, node.body = [], [ast.Expr(ast.Constant(titles[node.name])), *body]
        elif isinstance(node, ast.FunctionDef) and node.name in public:
            node.decorator_list = []
        elif isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            private.add(node.name)
    for name in titles:
        own = excerpts.needed(statements, [name, *fixtures[name]])
        defined = {other for statement in own for other in excerpts.defined_by(statement)}
        if secrets := sorted({*_own_imports(path.parent, own), *(defined & private)}):
            raise InputError(
                f"{path}: {name} is public, but it needs {secrets[0]}, which is not handed out. "
                "Take answers from `reference` and inputs from its arguments, or make it private."
            )
    return _HEAD + excerpts.text_of(excerpts.needed(statements, public))


def _fixtures_of(check: Check) -> set[str]:
    """Those that are run for each case. The others have left their values in the cases."""
    cases = (wire.decode(case.values) for case in check.cases)
    return {name for case in cases for name, value in case.items() if type(value) is wire.Link}


def _own_imports(folder: Path, statements: list[ast.stmt]) -> list[str]:
    """The modules of the assignment that these statements import."""
    own = {p.stem for p in folder.iterdir() if p.suffix == ".py" or any(p.glob("*.py"))}
    return sorted(own & excerpts.imported(statements))


def _require_passing(folder: Path, copy: Path) -> None:
    """The reference must pass the checks as they are handed out."""
    cut = load_assignment(copy, copy / suite.FILE)
    cut.import_checks()
    right = Answers(folder, cut.suite.config, cut.suite.course.data).local({})
    for check in cut.suite.checks:
        runs = (cut.run(check, case, right.ask) for case in check.cases)
        try:
            cause = "the reference fails it" * any(runs)
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
        if cause:
            raise InputError(
                f"{folder / check.module}.py: {check.name} is public, but does not work once it "
                f"is cut out of its file ({cause})."
            )
