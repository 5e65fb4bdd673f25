"""A draft `@mistake`, made from the code of students who go wrong in the same way.

Nothing is run here. The draft has no hint, so it cannot be loaded until an author has read it.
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
        notes += ["This edit mends the first:", *group.mend.lines()]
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
    comments = [f"# {one_line(note) if note[0] not in '+-' else printable(note)}" for note in notes]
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
    """The imports that it needs, and one definition that holds all the rest."""
    statements, (top, _, method) = _statements(code), name.partition(".")
    others = {other.partition(".")[0] for other in asked} - {top}
    own = {d.name: d for d in statements if isinstance(d, _Definition)}
    if not (wrong := own.get(top)):
        raise InputError(f"{name} is not written with `def` or `class`, so there is no draft.")
    if method:
        wrong = {d.name: d for d in wrong.body if isinstance(d, _Definition)}.get(method, wrong)
    # Mistakes are known by how they behave on top of right functions.
    kept = [ast.ImportFrom("solution", [ast.alias(other)], 0) for other in sorted(others)]
    rest = [s for s in statements if not excerpts.defined_by(s) & {*others, top}]
    rest = [s for s in rest if not isinstance(s, _Definition) or own[s.name] is s]
    needed = excerpts.needed([*kept, *rest], excerpts.used_by(wrong))
    needed += [s for s in rest if excerpts.defined_by(s) == {"*"}]
    imports: list[ast.stmt] = [s for s in needed if isinstance(s, ast.Import | ast.ImportFrom)]
    helpers = [statement for statement in needed if statement not in imports]
    if isinstance(wrong, ast.ClassDef):  # its methods would not see what is inside it
        imports, helpers = [*imports, *helpers], []
    new = _NAME if is_first else "_"
    if isinstance(wrong, ast.FunctionDef) and any(
        top in excerpts.used_by(s) for s in [wrong, *helpers]
    ):
        names = ", ".join(parameter.arg for parameter in wrong.args.args)
        outer = ast.parse(f"def _({names}): return {wrong.name}({names})").body[0]
        assert isinstance(outer, ast.FunctionDef)
        wrong, helpers = outer, [*helpers, wrong]
    hint = [ast.Expr(ast.Constant(""))] * is_first
    wrong.name, wrong.body = new, [*hint, *helpers, *wrong.body]
    decorator = f"mistake({name!r})" if is_first else f"{_NAME}.variant"
    wrong.decorator_list = [ast.parse(decorator, mode="eval").body]
    return imports, wrong


def _statements(code: Mapping[str, str]) -> list[ast.stmt]:
    """Of all their files, as one. Docstrings, which may name the student, are left out."""
    files = {Path(path).stem for path in code}
    texts = (text for path, text in code.items() if path.lower().endswith(reading.SUFFIXES))
    sources = filter(None, (reading.read("code.py", text.encode()) for text in texts))
    found = [statement for source in sources for statement in ast.parse(source.runnable).body]
    for node in (node for statement in found for node in ast.walk(statement)):
        if isinstance(node, _Definition) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
    kinds = _Definition | ast.Import | ast.ImportFrom | ast.Assign | ast.AnnAssign
    kept = [s for s in found if isinstance(s, kinds) and not excerpts.imported([s]) & files]
    return excerpts.without_annotations([*kept])
