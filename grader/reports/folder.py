"""The results folder: everything in it that follows from results.json."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from grader.errors import InputError
from grader.files import file_names, write_atomically
from grader.reports import text
from grader.results import Results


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


def write(folder: Path, results: Results) -> None:
    names = file_names([submission.student for submission in results.submissions])
    for submission in results.submissions:
        path = folder / "feedback" / f"{names[submission.student]}.txt"
        write_atomically(path, text.feedback(submission))
