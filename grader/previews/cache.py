"""Previews and pictures on disk. Where the disk fails, they are only made again."""

import threading
from contextlib import suppress
from pathlib import Path

from grader.files import write_atomically
from grader.sandbox.launch import MB

MAX_BYTES = 2000 * MB


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._size: int | None = None  # unknown until the first write

    def get(self, key: str) -> bytes:
        """Empty where there is nothing."""
        try:
            return (self._folder / f"{key}.preview").read_bytes()
        except OSError:
            return b""

    def put(self, key: str, content: bytes) -> None:
        with suppress(OSError), self._lock:
            write_atomically(self._folder / f"{key}.preview", content)
            if self._size is None or self._size + len(content) > MAX_BYTES:
                self._size = self._prune()
            else:
                self._size += len(content)

    def _prune(self) -> int:
        """Remove the oldest until a tenth of the room is free. Gives the size of the rest."""
        files = {path: path.stat() for path in self._folder.glob("*.preview")}
        size = sum(status.st_size for status in files.values())
        for path in sorted(files, key=lambda path: files[path].st_mtime_ns):
            if size <= 0.9 * MAX_BYTES:
                break
            path.unlink(missing_ok=True)
            size -= files[path].st_size
        return size
