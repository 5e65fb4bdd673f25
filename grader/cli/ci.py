"""What the command line does for a CI service."""

import io
import os
import sys
from pathlib import Path
from typing import TextIO

from grader.files import write_atomically
from grader.reports import github, junit
from grader.results import Results
from grader.text import listed, one_line


def guard_log() -> None:
    """GitHub's runner obeys commands in a step's output, and much of ours quotes students."""
    if _on_github():
        sys.stdout, sys.stderr = _Defused(sys.stdout), _Defused(sys.stderr)


def report(record: Results, folder: Path | None, xml: Path | None, summary: Path | None) -> None:
    """`folder` is the submission, where there is only one."""
    if xml:
        write_atomically(xml, junit.report(record))
    if summary:
        write_atomically(summary, github.summary(record))
    if not _on_github():
        return
    if steps := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(steps).open("a", encoding="utf-8") as file:
            file.write(github.summary(record))
    sys.stdout.flush()
    # Straight to the buffer, past the guard: these are the only commands that are ours.
    sys.stdout.buffer.write(github.annotations(record, _in_repository(folder)).encode())
    sys.stdout.buffer.flush()


def require_threshold(record: Results, percent: float | None) -> None:
    if percent is None:
        return
    if under := [one_line(s.student) for s in record.submissions if not s.reaches(percent)]:
        print(f"grader: under {percent:g}%, or not graded: {listed(under)}", file=sys.stderr)
        sys.exit(1)


def _on_github() -> bool:
    return bool(os.environ.get("GITHUB_ACTIONS"))


def _in_repository(submission: Path | None) -> Path | None:
    """The folder that a submission's own paths start from. An archive has none."""
    if submission is None or not (submission.is_dir() or submission.suffix in (".py", ".m")):
        return None
    folder = (submission if submission.is_dir() else submission.parent).resolve()
    top = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    return folder.relative_to(top) if folder.is_relative_to(top) else None


class _Defused(io.TextIOWrapper):
    """Not `::stop-commands::`: the runner reads our two streams in no fixed order."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__(stream.buffer, "utf-8", "backslashreplace", line_buffering=True)
        self._stream = stream  # or it would close the buffer when it is collected
        self._line = ""  # a command may arrive in pieces

    def write(self, text: str) -> int:
        whole = github.defused(self._line + text)
        super().write(whole[len(self._line) :])
        self._line = whole.rpartition("\n")[2]
        return len(text)
