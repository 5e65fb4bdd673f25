"""What Gradescope's run_autograder runs, as root, in /autograder."""

import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from py_landlock import LandlockError, get_abi_version

from grader.bundles.platforms import job
from grader.files import write_atomically
from grader.reports import gradescope, text

_TOP = Path("/autograder")
_SHARED = ["/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock"]


def main() -> None:
    source, results = _TOP / "source", _TOP / "results"
    with _folders_closed():
        submission = job.grade(source, _TOP / "submission", private=[_TOP, source, results])
    print(text.feedback(submission))  # for staff
    report = gradescope.results(submission, job.terms_of(source).visibility)
    write_atomically(results / "results.json", report)
    (results / "results.json").chmod(0o644)


@contextmanager
def _folders_closed() -> Iterator[None]:
    """Without Landlock, student code runs as a user of its own, and file modes are the wall."""
    with ExitStack() as stack:
        try:
            get_abi_version()
        except LandlockError:
            # Others may still pass through the shared folders, to a scratch folder of their own.
            for folder, closed in [(_TOP, 0o077), *((Path(name), 0o066) for name in _SHARED)]:
                if folder.is_dir():
                    mode = stat.S_IMODE(folder.stat().st_mode)
                    folder.chmod(mode & ~closed)
                    stack.callback(folder.chmod, mode)
        yield


if __name__ == "__main__":
    main()
