"""Results from earlier runs, found by everything that they depend on."""

import sys
from pathlib import Path

import msgspec
from msgspec import msgpack

from grader.batch.grading_process import Graded, Job, Setup
from grader.files import content_hash, digest, file_hash, write_atomically

FOLDER = ".kept"


class ResultCache:
    """Only hand-ins that are the same in every byte share an entry."""

    def __init__(self, out: Path, setup: Setup) -> None:
        self._folder = out / FOLDER / "results"
        cases = file_hash(setup.cases)  # they stand for the data too
        self._common = digest(cases, setup.confined, _ceilings())
        self._wanted: set[Path] = set()
        self.added: set[Path] = set()  # by this run

    def place(self, job: Job) -> Path:
        files = {path: content_hash(content) for path, content in job.files.items()}
        files |= dict.fromkeys(job.unread, "")
        path = self._folder / digest(self._common, job.edition, job.interpreters, files)
        self._wanted.add(path)
        return path

    def get(self, place: Path) -> Graded | None:
        try:
            return msgpack.decode(place.read_bytes(), type=Graded)
        except (FileNotFoundError, msgspec.DecodeError):  # a power cut can leave an empty file
            return None

    def put(self, place: Path, graded: Graded) -> None:
        if graded.lasting:
            self.added.add(place)
            write_atomically(place, msgpack.encode(graded))

    def forget_the_rest(self) -> None:
        for path in set(self._folder.glob("*")) - self._wanted:
            path.unlink()


def _ceilings() -> list[int]:
    """A `ulimit` below the assignment's own limits changes what student code can do."""
    if sys.platform != "linux":
        return []
    import resource

    kinds = resource.RLIMIT_AS, resource.RLIMIT_DATA, resource.RLIMIT_FSIZE, resource.RLIMIT_CPU
    return [limit for kind in kinds for limit in resource.getrlimit(kind)]
