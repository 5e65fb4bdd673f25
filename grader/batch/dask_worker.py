"""A run's share of one Dask worker. These functions run there, as tasks."""

import pickle
import tempfile
import weakref
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import get_worker
from msgspec import Struct

from grader.assignment import suite
from grader.batch import scratch
from grader.batch.grading_process import Setup
from grader.batch.pool import Pool
from grader.files import write_atomically


class Copy(Struct):
    """Of all that grading needs."""

    setup: Setup
    files: dict[str, bytes]  # the assignment's
    cases: bytes


class RemotePool:
    """Dask drops it when the run ends, however that ends. Its processes and files go with it."""

    def __init__(self, copy: Copy) -> None:
        stack = ExitStack()
        weakref.finalize(self, stack.close)
        temporary = stack.enter_context(scratch.folder())
        private = Path(tempfile.mkdtemp(dir=temporary))  # for its owner alone
        assignment = private / "assignment" / copy.setup.assignment.name
        for name, content in copy.files.items():
            write_atomically(assignment / name, content)
        write_atomically(cases := private / suite.FILE, copy.cases)
        secrets = [private, assignment, *_tls_keys()]
        setup = replace(copy.setup, assignment=assignment, cases=cases, private=secrets)
        self.pool = Pool(setup, temporary, get_worker().state.nthreads)
        stack.callback(self.pool.close)


def run(remote: RemotePool, request: bytes) -> Any:
    """The request comes pickled, or Dask would search it for tasks and keys of its own."""
    job, arguments = pickle.loads(request)
    return remote.pool.run(job, *arguments)


def _tls_keys() -> list[Path]:
    security: Any = get_worker().security  # its attributes are made at run time
    key = security.tls_worker_key or security.tls_worker_cert
    return [Path(key)] if key and "\n" not in key else []  # a path, and not the key itself
