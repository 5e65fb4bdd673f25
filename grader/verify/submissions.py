"""Whole submissions, graded as students' are: right ones, stubs, junk, and one broken function."""

import ast
from itertools import pairwise
from pathlib import Path

from grader import intake
from grader.assignment import excerpts
from grader.assignment.answers import SOLUTION
from grader.errors import InputError
from grader.languages.known import LANGUAGES
from grader.languages.sources import Function
from grader.results import QuestionResult, Status, Submission
from grader.scoring.grader import Grader, program_in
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
    return [folder / SOLUTION, *sorted(path for path in others if path.suffix != ".md")]


def try_solution(grader: Grader, path: Path) -> list[Finding]:
    subject = path.relative_to(grader.assignment.folder).as_posix()
    try:
        program_in(files := intake.one(path).read(), grader.suite)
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


def try_stubs(grader: Grader, language: str) -> list[Finding]:
    subject = f"The {language.title()} stub"
    stubs = LANGUAGES[language].syntax.stubs(grader.suite.name, [*grader.suite.functions.values()])
    graded = grader.grade({path: text.encode() for path, text in stubs.items()})
    if graded.score is None:
        return [_unscored(subject, graded)]
    return [Finding(subject, f"earns {points(graded.score)} points." if graded.score else "")]


def try_junk(grader: Grader, kind: str) -> list[Finding]:
    subject = f"A submission in which each function {kind}"
    asked = [function for function in grader.suite.functions.values() if not function.provided]
    lines = [
        f"def {function.name}(*given): return "
        + JUNK[kind].format(before=before.name, count=len(before.parameters))
        for before, function in pairwise([Function(name="len", parameters=["x"]), *asked])
    ]
    graded = grader.grade({"junk.py": "\n".join(lines).encode()})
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
    """The reference, but for one function that raises. Follow-through must save the others."""
    suite, body = grader.suite, ast.parse((grader.assignment.folder / SOLUTION).read_bytes()).body
    needs = {f: excerpts.needed(body, [f]) for f in suite.functions if f != name}
    users = [f for f in needs if any(name in excerpts.defined_by(s) for s in needs[f])]
    own, subject = suite.config.question_of(name), f"A submission in which {name} raises"
    later = {suite.config.question_of(f).id for f in users} - {own.id}
    if not (later and own.points):
        return []
    broken = ast.parse(f"def {name}(*_, **__): raise ArithmeticError").body[0]
    code = excerpts.text_of([broken if excerpts.defined_by(s) == {name} else s for s in body])
    graded = grader.grade({SOLUTION: code.encode()}, only=later)
    if graded.score is None:
        return [_unscored(subject, graded)]
    if not (failed := _failed(graded)):
        return [Finding(subject)]
    fault = (
        f"also loses question {listed([q.id for q in failed])}. Follow-through needs {SOLUTION} "
        f"to call {name} with plain data, and not while it is being imported."
    )
    return [Finding(subject, fault, failed[0].feedback)]


def _failed(graded: Submission) -> list[QuestionResult]:
    return [q for q in graded.questions if not q.is_fine]


def _unscored(subject: str, graded: Submission) -> Finding:
    return Finding(subject, "cannot be graded.", graded.problem)
