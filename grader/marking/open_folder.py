"""The results folder as it is now, though a regrade or a spreadsheet may change it at any time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader import results
from grader.gradebook import unread
from grader.gradebook.assessing import Assessor


class OpenFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        self._load()

    @contextmanager
    def current(self) -> Iterator[Assessor]:
        """For one thread at a time."""
        with self._lock:
            if self._stamps() != self._loaded:
                self._load()
            self._assessor.refresh()
            yield self._assessor

    def _load(self) -> None:
        stamps = self._stamps()  # first, so that a change during the reading is seen next time
        self._assessor = Assessor(self.path, results.load(self.path))
        self._loaded = stamps

    def _stamps(self) -> dict[Path, tuple[int, int]]:
        stamps = {}
        for file in [self.path / "results.json", *unread.files(self.path)]:
            with suppress(FileNotFoundError):  # a spreadsheet saves by replacing
                status = file.stat()
                stamps[file] = status.st_mtime_ns, status.st_size
        return stamps
