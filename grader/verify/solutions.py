"""Right solutions must get full marks and untouched stubs none, graded as students' files are."""

from pathlib import Path

from grader import intake
from grader.assignment.answers import SOLUTION
from grader.checking import grading
from grader.errors import InputError
from grader.languages.known import LANGUAGES
from grader.results import Origin, Status
from grader.text import listed, points
from grader.verify.findings import Finding
from grader.verify.lab import Lab


def right_solutions(folder: Path) -> list[Path]:
    others = [p for p in folder.glob("alternatives/*") if not p.name.startswith((".", "__"))]
    return [folder / SOLUTION, *sorted(path for path in others if path.suffix != ".md")]


def try_solution(lab: Lab, path: Path) -> Finding:
    subject = path.relative_to(lab.folder).as_posix()
    try:
        handin = intake.one(path)
        files = handin.read()
        grading.program_in(files, lab.suite)
    except InputError as error:
        return Finding(subject, "cannot be graded.", str(error))
    graded = grading.grade(lab.exam, lab.sandbox, handin.origin, files)
    # The files are in order, so what is still refused is in a language that is not installed.
    if any(question.status is Status.NOT_GRADED for question in graded.questions):
        return Finding(subject, skipped=graded.problem)
    if graded.score is None:
        details = [graded.problem, *(q.feedback for q in graded.questions if q.score is None)]
        return Finding(subject, "cannot be graded.", "\n".join(details))
    # A check of no weight counts too: it would give a student with this answer wrong advice.
    if failed := [q for q in graded.questions if q.status not in (Status.PASSED, Status.MANUAL)]:
        detail = "\n\n".join([*graded.notes, f"{failed[0].id}: {failed[0].feedback}"])
        return Finding(subject, f"fails question {listed([q.id for q in failed])}.", detail)
    return Finding(subject)


def try_stubs(lab: Lab, language: str) -> Finding:
    subject = f"The {language.title()} stub"
    stubs = LANGUAGES[language].stubs(lab.suite.name, list(lab.suite.functions.values()))
    files = {path: text.encode() for path, text in stubs.items()}
    graded = grading.grade(lab.exam, lab.sandbox, Origin(student="stubs"), files)
    if graded.score is None:
        return Finding(subject, "cannot be graded.", graded.problem)
    return Finding(subject, f"earns {points(graded.score)} points." if graded.score else "")
