"""The results folder: everything in it that follows from results.json."""

import zipfile
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

import filelock

from grader.errors import GraderError, InputError, cause_of
from grader.files import file_names, replacing
from grader.gradebook import marks_template
from grader.gradebook.assessing import Assessor
from grader.gradebook.grades import Assessment
from grader.receipts import EDITED, Receipts, numbered
from grader.reports import html, marked
from grader.results import Results
from grader.text import listed, shortened

_REPORTS = ("index.html", "grades.csv", "feedback/", "students/", f"{html.VIEWERS}/")


def locked(folder: Path) -> AbstractContextManager[object]:
    """Hold the folder for this run alone, making it if need be."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return filelock.FileLock(folder / ".lock", blocking=False).acquire()
    except filelock.Timeout:
        raise InputError(f"Another run is using {folder}. Wait for it, or use another.") from None
    except OSError as error:
        raise InputError(f"{folder} cannot be written to: {error.strerror}") from None


def write(folder: Path, results: Results, notices: Iterable[str] = ()) -> Assessment:
    """Write every report.

    An error in the instructor's sheets or policy is raised last, once the reports show the new
    scores with every total withheld. Neither an old total nor a wrong one is left behind.
    """
    assessment = Assessor(folder, results).assessment()
    assessment.notices += notices
    try:
        receipts = Receipts(folder)
        sheet = None if assessment.error else marks_template.write(receipts, assessment)
        if sheet and sheet.stem != "marks":
            assessment.notices.append(f"New students or questions are to be marked in {sheet}.")
        _write_reports(receipts, assessment)
    except OSError as error:
        raise GraderError(
            f"The reports could not be written: {cause_of(error)}. The scores are saved: "
            f"mend that, then run `grader report {folder}`."
        ) from None
    if assessment.error:
        raise InputError(
            f"{assessment.error}\nNo score or mark is lost, but totals are withheld until you "
            f"mend this and run `grader report {folder}`."
        )
    return assessment


def _write_reports(receipts: Receipts, assessment: Assessment) -> None:
    folder, names = receipts.folder, file_names([grade.student for grade in assessment.grades])
    earlier = _earlier_reports(receipts, names.values())
    _move_edited(receipts, earlier)
    if edited := [path.name for path in sorted(folder.glob(f"{EDITED}/[!.]*"))]:
        assessment.notices.append(
            f"Reports that were, or may have been, changed by hand are kept in {folder / EDITED}: "
            f"{shortened(listed(edited), 200)}. Nothing in them counts. Put marks and comments "
            "in `grader mark` or the marks sheet, then delete that folder."
        )
    for grade in assessment.grades:
        name = names[grade.student]
        links, pages = html.writeups(folder, grade, name)
        pages[f"students/{name}.html"] = html.student_page(assessment.results.title, grade, links)
        pages[f"feedback/{name}.txt"] = marked.feedback(grade)
        for path, page in pages.items():
            receipts.write(path, page.encode())
            earlier.discard(path)
    receipts.write("index.html", html.class_page(assessment, names).encode())
    receipts.write("grades.csv", marked.grades_csv(assessment))
    for path in earlier - {"index.html", "grades.csv"}:
        receipts.remove(path)


def _earlier_reports(receipts: Receipts, names: Iterable[str]) -> set[str]:
    """Every file that this run will replace or remove."""
    folder = receipts.folder
    former = folder / ".students"  # older folders have this list, and no receipts for reports
    names = [*names, *(former.read_text().split() if former.exists() else [])]
    paths = {"index.html", "grades.csv", *(p for p in receipts.hashes if p.startswith(_REPORTS))}
    paths.update(p for name in names for p in (f"feedback/{name}.txt", f"students/{name}.html"))
    paths.update(f"{html.VIEWERS}/{file.name}" for file in folder.glob(f"{html.VIEWERS}/*.html"))
    return {path for path in paths if (folder / path).is_file()}


def _move_edited(receipts: Receipts, paths: set[str]) -> None:
    """Without a receipt nobody can tell whether a file was edited, so those go into one archive."""
    folder = receipts.folder

    def place(name: str) -> Path:
        (folder / EDITED).mkdir(exist_ok=True)
        return next(folder / p for p in numbered(f"{EDITED}/{name}") if not (folder / p).exists())

    if unknown := sorted(paths - receipts.hashes.keys()):
        with (
            replacing(place("earlier-reports.zip")) as file,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
        ):
            for path in unknown:
                archive.write(folder / path, path)
    for path in paths:
        if path not in receipts.hashes:
            (folder / path).unlink()
        elif not receipts.unchanged(path):
            (folder / path).rename(place(Path(path).name))
    (folder / ".students").unlink(missing_ok=True)
