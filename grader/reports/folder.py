"""The results folder: everything in it that follows from results.json."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from grader.errors import GraderError, InputError
from grader.files import file_names, write_atomically
from grader.gradebook import blanks, grades
from grader.gradebook.grades import Assessment
from grader.reports import html, marked
from grader.results import Results

MANIFEST = ".students"  # whose files the last run wrote, so that no other file is ever removed


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder for this run alone, making it if need be."""
    lock = filelock.FileLock(folder / ".lock", blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise InputError(
            f"Another run is using {folder}. Wait for it, or choose another folder."
        ) from None
    except OSError as error:
        raise InputError(f"{folder} cannot be written to: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def write(folder: Path, results: Results, notices: Iterable[str] = ()) -> Assessment:
    """Write every report.

    An error in the instructor's sheets or policy is raised last, once the reports show the new
    raw scores with every total withheld. Neither an old total nor a wrong one is left behind.
    """
    try:
        assessment = grades.assess(folder, results)
    except InputError as error:
        _write_reports(folder, grades.withheld(folder, results, str(error)))
        raise InputError(
            f"{error}\nNo score or mark is lost, but totals are withheld until you mend this "
            f"and run `grader report {folder}`."
        ) from None
    assessment.notices += notices
    with _explaining(folder):
        if (sheet := blanks.write(folder, assessment)) and sheet.stem != "marks":
            assessment.notices.append(f"New students or questions are to be marked in {sheet}.")
    _write_reports(folder, assessment)
    return assessment


def _write_reports(folder: Path, assessment: Assessment) -> None:
    names = file_names([grade.student for grade in assessment.grades])
    with _explaining(folder):
        _remove_former_students(folder, set(names.values()))
        viewers: set[Path] = set()
        for grade in assessment.grades:
            name = names[grade.student]
            links, pages = html.writeups(folder, grade, name)
            viewers |= {folder / path for path in pages}
            pages[f"students/{name}.html"] = html.student_page(
                assessment.results.title, grade, links
            )
            pages[f"feedback/{name}.txt"] = marked.feedback(grade)
            for path, page in pages.items():
                _update(folder / path, page.encode())
        for stale in set(folder.glob(f"{html.VIEWERS}/*.html")) - viewers:
            stale.unlink()
        _update(folder / "index.html", html.class_page(assessment, names).encode())
        _update(folder / "grades.csv", marked.grades_csv(assessment))


def _remove_former_students(folder: Path, names: set[str]) -> None:
    manifest = folder / MANIFEST
    former = set(manifest.read_text().split()) - names if manifest.exists() else set()
    for path in [*folder.glob("feedback/*.txt"), *folder.glob("students/*.html")]:
        if path.stem in former:
            path.unlink()
    _update(manifest, "\n".join(sorted(names)).encode())


def _update(path: Path, content: bytes) -> None:
    """A file that is already right keeps its date, which shows whose feedback a regrade changed."""
    if not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content)


@contextmanager
def _explaining(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GraderError(
            f"The reports could not be written: {error}. The scores are saved: "
            f"mend that, then run `grader report {folder}`."
        ) from None
