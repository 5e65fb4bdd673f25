"""A draft `@mistake`, made from the code of students who go wrong in the same way.

Nothing is run here. The draft has no hint, so it names nobody until an author has worded it.
"""

import ast
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from grader.assignment import config, excerpts
from grader.assignment.reference import as_hand_in
from grader.errors import InputError
from grader.languages.python import reading
from grader.reports.insights import Group
from grader.results import QuestionResult, Results, Submission
from grader.text import counted, one_line, printable

_NAME = "name_this_mistake"
_MOST_VARIANTS = 3
_Definition = ast.FunctionDef | ast.ClassDef
_Import, _Constant = ast.Import | ast.ImportFrom, ast.Assign | ast.AnnAssign


def listing(groups: Iterable[Group]) -> str:
    lines = []
    for group in groups:
        how = "" if group.mend else ", with the same answers"
        where = one_line(f"{group.questions[0]} {group.function}")
        lines.append(f"{group.name}  {where}: {counted(len(group.students), 'student')}{how}")
        lines += [f"    {line}" for line in group.mend.lines()] if group.mend else []
    return "\n".join(lines) or "No group of students has a mistake without a name."


def draft(folder: Path, results: Results, group: Group) -> str:
    asked, name = config.read(folder).names, group.function
    if name not in asked:
        raise InputError(f"{name or 'That group'} is not a function of {folder.name}. Grade again.")
    members = [
        (submission, question)
        for submission in results.submissions
        for question in submission.questions
        if submission.student in group.students and question.id == group.questions[0]
    ]
    notes = [f"{counted(len(group.students), 'student')} went wrong in this way."]
    if group.mend:
        comment = "#" if members[0][1].file.lower().endswith(reading.SUFFIXES) else "%"
        edit = [line.partition(comment)[0].rstrip() for line in group.mend.lines()]
        notes += ["This edit mends the first:", *edit]
    if codes := _codes(members):
        notes += ["The code is theirs, and runs unconfined once it is a mistake: read it first."]
    else:
        codes = [
            {
                path: text.decode()
                for path, text in as_hand_in(folder).items()
                if path.endswith(".py")
            }
        ]
        notes += ["None of them wrote Python, so this is the solution. Put their mistake into it."]
    notes += [f"Name it, write the hint as its docstring, and run `grader verify {folder.name}`."]
    parts = [_cut(code, name, asked, is_first=not at) for at, code in enumerate(codes)]
    imports = dict.fromkeys(ast.unparse(line) for lines, _ in parts for line in lines)
    comments = [f"# {line}" for note in notes for line in printable(note).splitlines()]
    head = "\n".join([*comments, *imports, "from grader import mistake"])
    return f"{head}\n\n\n{excerpts.text_of([definition for _, definition in parts])}"


def _codes(members: list[tuple[Submission, QuestionResult]]) -> list[Mapping[str, str]]:
    """The shortest in Python for each way of answering, the commonest first."""
    python = [(s, q) for s, q in members if q.file.lower().endswith(reading.SUFFIXES)]
    python.sort(key=lambda member: len(member[0].code[member[1].file]), reverse=True)
    # Its own file comes last, so that its definitions are those that count.
    codes = {
        q.pattern: dict(sorted(s.code.items(), key=lambda f: f[0] == q.file)) for s, q in python
    }
    common = Counter(question.pattern for _, question in python).most_common(_MOST_VARIANTS)
    return [codes[pattern] for pattern, _ in common]


def _cut(
    code: Mapping[str, str], name: str, asked: Collection[str], *, is_first: bool
) -> tuple[list[ast.stmt], _Definition]:
    """What must stand above it, such as imports, and one definition that holds all the rest."""
    top, _, method = name.partition(".")
    others = {other.partition(".")[0] for other in asked} - {top}
    # Mistakes are known by how they behave on top of right functions.
    statements: list[ast.stmt] = [
        ast.ImportFrom("solution", [ast.alias(o)], 0) for o in sorted(others)
    ]
    statements += [s for s in _statements(code) if not excerpts.defined_by(s) & others]
    wrong = next((s for s in reversed(statements) if top in excerpts.defined_by(s)), None)
    if wrong is None:
        raise InputError(
            f"{name} is not written out in these students' code, so there is no draft."
        )
    if method and isinstance(wrong, ast.ClassDef):
        wrong = {d.name: d for d in wrong.body if isinstance(d, _Definition)}.get(method, wrong)
    rest = [statement for statement in statements if top not in excerpts.defined_by(statement)]
    needed = excerpts.needed(rest, excerpts.used_by(wrong))
    needed += [statement for statement in rest if excerpts.defined_by(statement) == {"*"}]
    # The methods of a class would not see what is inside it.
    above = [s for s in needed if isinstance(s, _Import) or isinstance(wrong, ast.ClassDef)]
    helpers = [statement for statement in needed if statement not in above]
    definition = _holding(wrong, method or top, helpers)
    definition.name = _NAME if is_first else "_"
    definition.body[:0] = [ast.Expr(ast.Constant(""))] * is_first
    decorator = f"mistake({name!r})" if is_first else f"{_NAME}.variant"
    definition.decorator_list = [ast.parse(decorator, mode="eval").body]
    return above, definition


def _holding(wrong: ast.stmt, name: str, helpers: list[ast.stmt]) -> _Definition:
    """Itself, if it needs no more than a new name, or else a function that defines and calls it."""
    if isinstance(wrong, ast.ClassDef):
        return wrong
    is_plain = not helpers and name not in excerpts.used_by(wrong)
    if isinstance(wrong, ast.FunctionDef) and is_plain and not wrong.decorator_list:
        return wrong
    outer = ast.parse(f"def _(*given, **named): return {name}(*given, **named)").body[0]
    assert isinstance(outer, ast.FunctionDef)
    outer.body[:0] = [_Inside().visit(statement) for statement in [*helpers, wrong]]
    return outer


class _Inside(ast.NodeTransformer):
    def visit_Global(self, node: ast.Global) -> ast.Nonlocal:
        return ast.Nonlocal(node.names)


class _InOneFile(ast.NodeTransformer):
    """`tools.f` becomes `f`. Docstrings, which may name the student, are left out."""

    def __init__(self, modules: Collection[str]) -> None:
        self._modules = modules

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in self._modules:
            return ast.Name(node.attr, node.ctx)
        return self.generic_visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)


def _statements(code: Mapping[str, str]) -> list[ast.stmt]:
    """The definitions, imports and constants of all their files, as one file."""
    files = {Path(path).stem for path in code}
    texts = (text for path, text in code.items() if path.lower().endswith(reading.SUFFIXES))
    sources = filter(None, (reading.read("code.py", text.encode()) for text in texts))
    found = [statement for source in sources for statement in ast.parse(source.runnable).body]
    last = {s.name: s for s in found if isinstance(s, _Definition)}
    kept = [s for s in found if isinstance(s, _Import | _Constant) or s in last.values()]
    own = [s for s in kept if isinstance(s, _Import) and excerpts.imported([s]) & files]
    in_one = _InOneFile(
        {n for s in own if isinstance(s, ast.Import) for n in excerpts.defined_by(s)}
    )
    return excerpts.without_annotations([in_one.visit(s) for s in kept if s not in own])
