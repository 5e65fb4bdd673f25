"""Whole submissions, graded as students' are: right ones, stubs, junk, and one broken function."""

import ast
from itertools import pairwise
from pathlib import Path

from grader import intake
from grader.assignment import excerpts
from grader.assignment.reference import SOLUTION, as_hand_in
from grader.assignment.suite import Suite
from grader.errors import InputError
from grader.languages.sources import Function
from grader.results import QuestionResult, Status, Submission
from grader.scoring.grader import Grader, program_in
from grader.scripts.steps import Kind
from grader.selfcheck.unpacked import stubs
from grader.text import listed, points
from grader.verify.findings import Finding

_JUNK_SHARE = 0.1  # of all the points
# What each function does with the arguments that it is `given`.
JUNK = {
    "returns the length of its first argument": "len(given[0])",
    "returns its first argument": "given[0]",
    "returns zeros in the shape of its first argument": "0 * given[0]",
    "passes its arguments on to the one before it": "{before}(*given[:{count}])",
}


def solutions(folder: Path) -> list[Path]:
    others = [p for p in folder.glob("alternatives/*") if not p.name.startswith((".", "__"))]
    own = folder / SOLUTION if (folder / SOLUTION).is_file() else folder / "solution"
    return [own, *sorted(path for path in others if path.suffix != ".md")]


def named(grader: Grader, path: Path) -> str:
    return path.relative_to(grader.assignment.folder).as_posix()


def files_of(grader: Grader, path: Path) -> dict[str, bytes]:
    folder = grader.assignment.folder
    return as_hand_in(folder) if path.parent == folder else intake.one(path).read()


def starts(suite: Suite) -> list[tuple[str, dict[str, bytes]]]:
    """What students start from, by its name in the report."""
    if suite.course.starter:
        return [("The starter", suite.course.starter)]
    return [(f"The {name.title()} stub", stubs(suite, name)) for name in suite.course.languages]


def try_solution(grader: Grader, path: Path) -> list[Finding]:
    subject = named(grader, path)
    try:
        program_in(files := files_of(grader, path), grader.suite)
    except InputError as error:
        return [Finding(subject, "cannot be graded.", str(error))]
    graded = grader.grade(files)
    # The files are in order, so what is still refused is in a language that is not installed.
    if any(question.status is Status.NOT_GRADED for question in graded.questions):
        return [Finding(subject, skipped=graded.problem)]
    if graded.score is None:
        return [_unscored(subject, graded)]
    # A check of no weight counts too: it would give a student with this answer wrong advice.
    if failed := _failed(graded):
        detail = "\n\n".join([*graded.notes, f"{failed[0].id}: {failed[0].feedback}"])
        return [Finding(subject, f"fails question {listed([q.id for q in failed])}.", detail)]
    return [Finding(subject)]


def try_stubs(grader: Grader, start: tuple[str, dict[str, bytes]]) -> list[Finding]:
    subject, graded = start[0], grader.grade(start[1], brief=True)
    if graded.score is None:
        return [_unscored(subject, graded)]
    return [Finding(subject, f"earns {points(graded.score)} points." if graded.score else "")]


def try_junk(grader: Grader, kind: str) -> list[Finding]:
    subject = f"A submission in which each function {kind}"
    asked = [
        f for f in grader.suite.functions.values() if f.kind is Kind.FUNCTION and not f.provided
    ]
    if not asked:
        return []
    lines = [
        f"def {function.name}(*given, **_): return "
        + JUNK[kind].format(before=before.name, count=len(before.parameters))
        for before, function in pairwise([Function(name="len", parameters=["x"]), *asked])
    ]
    graded = grader.grade({"junk.py": "\n".join(lines).encode()}, brief=True)
    if graded.score is None:
        return [_unscored(subject, graded)]
    # One that passes every check is a right answer, for all that the checks can tell: mutants
    # show whether they can tell enough.
    partly = [question for question in _failed(graded) if question.score]
    earned = sum(question.score or 0 for question in partly)
    if earned > _JUNK_SHARE * sum(question.max_score for question in graded.questions):
        checks = [check.id for question in partly for check in question.checks if check.passed]
        fault = f"earns {points(earned)} points. Strengthen these checks, or lower their weight:"
        return [Finding(subject, fault, "\n".join(checks))]
    remark = f"earns {points(graded.score)}, where each function {kind}"
    return [Finding(subject, remark=remark if graded.score else "")]


def try_broken(grader: Grader, name: str) -> list[Finding]:
    """The reference, but for one thing that raises. Follow-through must save the others."""
    suite, files = grader.suite, as_hand_in(grader.assignment.folder)
    function, own = suite.functions[name], suite.config.question_of(name)
    program, subject = program_in(files, suite), f"A submission in which {name} raises"
    others = [f for f in suite.functions.values() if f.top != function.top]
    users = {f.name for f in others if function.top in program.calls(f.name)}
    users |= {user for check in suite.checks if name in check.set_up for user in check.functions}
    later = {suite.config.question_of(user).id for user in users} - {own.id}
    home = program.defined_in.get(name, "")
    if not (later and own.points and home in files) or function.kind is Kind.PROGRAM:
        return []
    code = _with_broken(ast.parse(files[home]).body, function)
    graded = grader.grade(files | {home: code.encode()}, only=later, brief=True)
    if graded.score is None:
        return [_unscored(subject, graded)]
    if not (failed := _failed(graded)):
        return [Finding(subject)]
    lost = f"question {listed([q.id for q in failed])}"
    if not function.is_plain:
        return [
            Finding(subject, remark=f"also loses {lost}: {name}, which cannot be replaced there")
        ]
    fault = (
        f"also loses {lost}. Follow-through needs the solution to call {name} with plain data, "
        "and not while it is being imported."
    )
    return [Finding(subject, fault, failed[0].feedback)]


def _with_broken(body: list[ast.stmt], function: Function) -> str:
    if function.kind is Kind.VARIABLE:
        broken = f"{function.name} = None"
    elif function.kind is Kind.METHOD:
        method = function.name.partition(".")[2]
        broken = (
            f"class {function.top}({function.top}):\n def {method}(*_, **__): raise ArithmeticError"
        )
    else:
        broken = f"def {function.name}(*_, **__): raise ArithmeticError"
    last = max(
        n for n, statement in enumerate(body) if function.top in excerpts.defined_by(statement)
    )
    return excerpts.text_of([*body[: last + 1], *ast.parse(broken).body, *body[last + 1 :]])


def _failed(graded: Submission) -> list[QuestionResult]:
    return [q for q in graded.questions if not q.is_fine]


def _unscored(subject: str, graded: Submission) -> Finding:
    return Finding(subject, "cannot be graded.", graded.problem)
