"""A class's feedback as one zip, under the names that Canvas or Moodle takes back."""

import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from grader.files import file_names, replacing
from grader.gradebook.grades import Assessment, Grade, State
from grader.reports import html
from grader.results import Origin

# The zip's comment. It tells an earlier zip of ours from any other, such as the class's download.
_SIGNATURE = b"Feedback from mlgrader"
_UNFINISHED = {
    State.PENDING: "a written answer has no mark",
    State.RECHECK: "something changed after it was marked",
    State.NOT_GRADED: "the hand-in was refused, or the grader failed on it",
}


def select(assessment: Assessment) -> tuple[dict[str, Grade], dict[str, str]]:
    """The grades to return, by their names in the zip, and why each other student is left out."""
    ready, left_out = {}, {}
    stems = file_names([grade.student for grade in assessment.grades])
    for grade in assessment.grades:
        origin = grade.submission.origin
        if grade.state not in (State.FINAL, State.EXCUSED):
            left_out[grade.student] = f"{grade.state}, as {_UNFINISHED[grade.state]}"
        elif reason := _missing_id(origin):
            left_out[grade.student] = reason
        else:
            ready[_file_name(origin, stems[grade.student])] = grade
    return ready, left_out | dict.fromkeys(assessment.marks.absent, "no hand-in")


def _missing_id(origin: Origin) -> str:
    if origin.platform == "canvas" and not origin.attempt:
        return "these results are too old to hold Canvas's file number, so grade the download again"
    if origin.platform == "canvas" and not origin.attempt.isdecimal():
        return "Canvas takes no file back for a text or link entry, or for a quiz"
    if origin.platform == "moodle" and "moodle_id" not in origin.ids:
        return "the download gave no participant number, which Moodle needs"
    return ""


def _file_name(origin: Origin, stem: str) -> str:
    # Both platforms split a name at its underscores, and would take the 2 of team_2 for an id.
    label = stem.replace("_", "-")
    if origin.platform == "canvas":
        # Under anonymous grading there is no user id, and the student is called anon_ID.
        who = f"{label}_{origin.ids['canvas_id']}" if "canvas_id" in origin.ids else origin.student
        return f"{who}_{origin.attempt}_feedback.html"
    if origin.platform == "moodle":
        # Older releases read only this flat form, and newer ones read it as well as folders.
        return f"{label}_{origin.ids['moodle_id']}_assignsubmission_file_feedback.html"
    return f"{stem}.html"


def write(path: Path, title: str, grades: Mapping[str, Grade]) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _SIGNATURE
        for name, grade in grades.items():
            archive.writestr(name, html.student_page(title, grade, []))


def is_ours(path: Path) -> bool:
    if path.is_file():
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            return archive.comment == _SIGNATURE
    return False
