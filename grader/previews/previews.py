"""The server's side: it hashes a file, and asks the cache or a worker. It parses nothing."""

import threading
from collections import defaultdict
from pathlib import Path
from typing import Self

from msgspec import json

from grader.errors import GraderError, InputError
from grader.files import content_hash
from grader.previews.cache import Cache
from grader.previews.pool import PreviewPool
from grader.previews.records import Preview, Request
from grader.sandbox.launch import MB

MAX_FILE_MB = 100
_FORMAT = 1  # raise it whenever what is cached would come out differently


class Previews:
    """Safe to call from many threads. `questions` has the ids of them all."""

    def __init__(self, cache: Path, questions: list[str]) -> None:
        self._questions = questions
        self._cache = Cache(cache)
        self._pool = PreviewPool()
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._guard = threading.Lock()
        # Not on disk, so that the next run tries again.
        self._failures: dict[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def of(self, file: Path) -> Preview:
        try:
            return json.decode(self._answer(file, None), type=Preview)
        except InputError as error:
            return Preview(note=str(error))

    def picture(self, file: Path, page: int) -> bytes:
        """A JPEG of a page, counted from 0. Raises InputError if it cannot be drawn."""
        return self._answer(file, page)

    def _answer(self, file: Path, page: int | None) -> bytes:
        questions = self._questions if page is None else []
        request = Request(_read(file), file.suffix.lower(), questions, page)
        digest = content_hash(request.content)
        key = content_hash(json.encode([_FORMAT, digest, request.suffix, questions, page]))
        if answer := self._cache.get(key):
            return answer
        with self._guard:
            lock = self._locks[digest]
        with lock:  # a file that hangs then holds up one worker, and never all of them
            return self._cache.get(key) or self._computed(key, request)

    def _computed(self, key: str, request: Request) -> bytes:
        if key in self._failures:
            raise InputError(self._failures[key])
        try:
            answer = self._pool.ask(request)
        except InputError as error:
            self._failures[key] = str(error)
            raise
        except (GraderError, OSError) as error:  # not the file's fault, so not remembered
            raise InputError(f"This file could not be shown just now: {error}.") from None
        self._cache.put(key, answer)
        return answer


def _read(file: Path) -> bytes:
    try:
        if file.stat().st_size > MAX_FILE_MB * MB:
            raise InputError(f"This file is too large to show (the limit is {MAX_FILE_MB} MB).")
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"This file cannot be read: {error.strerror}.") from None
